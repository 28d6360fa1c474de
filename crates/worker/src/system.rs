//! The system calls that the standard library lacks.

#![allow(unsafe_code)]

use std::fs::File;
use std::io;

/// Returns the original standard output, and redirects later writes to standard error.
#[cfg(unix)]
pub fn take_stdout() -> io::Result<File> {
    use std::ffi::c_int;
    use std::os::fd::{AsFd, AsRawFd};

    unsafe extern "C" {
        fn dup2(source: c_int, destination: c_int) -> c_int;
    }
    let original = io::stdout().as_fd().try_clone_to_owned()?;
    // SAFETY: both descriptors are open, and both stay open.
    match unsafe { dup2(io::stderr().as_raw_fd(), io::stdout().as_raw_fd()) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(original.into()),
    }
}

/// Returns the original standard output, and redirects later writes to standard error.
#[cfg(windows)]
pub fn take_stdout() -> io::Result<File> {
    use std::os::windows::io::{AsHandle, AsRawHandle, RawHandle};

    const STD_OUTPUT_HANDLE: u32 = -11_i32 as u32;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn SetStdHandle(stream: u32, handle: RawHandle) -> i32;
    }
    let original = io::stdout().as_handle().try_clone_to_owned()?;
    // SAFETY: the standard error handle stays open until the process exits.
    match unsafe { SetStdHandle(STD_OUTPUT_HANDLE, io::stderr().as_raw_handle()) } {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(original.into()),
    }
}

/// Moves the process into a new session, if permitted. With Linux's autogroup scheduling, a
/// session gets its own share of the cores, so racing threads overlap on a busy machine too.
pub fn start_session() {
    #[cfg(target_os = "linux")]
    {
        unsafe extern "C" {
            safe fn setsid() -> std::ffi::c_int;
        }
        setsid();
    }
}
