use super::*;

#[test]
fn cpu_share_falls_with_load_and_has_a_lower_bound() {
    let loads = ["", "0.1 0.1 0.1 3/90 7", "8.0 8.0 8.0 9/90 7", "9.0 9.0 9.0 900/990 7"];
    assert_eq!(loads.map(|loadavg| parse_cpu_share(loadavg, 2)), [1.0, 1.0, 0.25, 0.1]);
}

#[test]
fn spawn_error_names_the_program() {
    let error = supervise(&mut Command::new("no-such-program"), &Limits::default()).unwrap_err();
    assert_eq!(error.to_string(), "failed to run no-such-program");
}

#[cfg(unix)]
mod unix {
    use super::*;

    fn run_script(script: &str, limits: &Limits) -> Result<Output> {
        supervise(Command::new("sh").args(["-c", script]), limits)
    }

    fn get_abort_reason(script: &str, limits: &Limits) -> Aborted {
        run_script(script, limits).unwrap_err().downcast().unwrap()
    }

    #[test]
    fn captures_status_and_bounded_output() {
        let limits = Limits { max_output_bytes: 4, ..Limits::default() };
        let output = run_script("yes | head -c 200000; echo err >&2; exit 3", &limits).unwrap();
        assert_eq!(output.status.code(), Some(3));
        assert_eq!((&*output.stdout, &*output.stderr), ("y\ny\n", "err\n"));
    }

    #[test]
    fn times_out_after_the_child_closes_its_pipes() {
        let limits = Limits { timeout: Duration::from_millis(1), ..Limits::default() };
        assert_eq!(get_abort_reason("exec sleep 600 >&- 2>&-", &limits), Aborted::TimedOut);
    }

    #[test]
    fn kills_a_descendant_that_holds_the_pipes() {
        let limits = Limits { timeout: Duration::from_secs(20), ..Limits::default() };
        assert_eq!(run_script("sleep 600 & echo done", &limits).unwrap().stdout, "done\n");
    }

    #[test]
    fn checks_the_callers_limit_while_running_and_after_exit() {
        let limits = Limits { is_exceeded: &|| true, ..Limits::default() };
        for script in ["sleep 600", "true"] {
            assert_eq!(get_abort_reason(script, &limits), Aborted::LimitExceeded);
        }
    }

    #[test]
    fn cancels_a_running_and_a_later_subprocess() {
        let cancellation = Cancellation::default();
        let cancel_on_first_poll = || {
            cancellation.cancel();
            false
        };
        let limits = Limits {
            cancellation: cancellation.clone(),
            is_exceeded: &cancel_on_first_poll,
            ..Limits::default()
        };
        for script in ["sleep 600", "true"] {
            assert_eq!(get_abort_reason(script, &limits), Aborted::Cancelled);
        }
    }
}
