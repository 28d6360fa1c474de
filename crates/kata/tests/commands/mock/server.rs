//! A mock HTTP server on loopback.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

#[derive(Clone)]
pub struct Request {
    pub head: String,
    pub body: String,
}

#[derive(Clone)]
pub enum MockResponse {
    Status(u16, String),
    Redirect(String),
    /// Closes the connection without a reply.
    Close,
    /// Keeps the connection open, and sends nothing.
    Silence,
    Endless,
}

pub struct MockServer {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl MockServer {
    pub fn start(
        mut create_reply: impl FnMut(&Request) -> MockResponse + Send + 'static,
    ) -> MockServer {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/v1", listener.local_addr().unwrap());
        let server = MockServer { url, requests: Arc::default() };
        let requests = Arc::clone(&server.requests);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let Ok(request) = read_request(&stream) else { continue };
                requests.lock().unwrap().push(request.clone());
                // The client hangs up on some replies.
                _ = write_reply(stream, create_reply(&request));
            }
        });
        server
    }

    pub fn list_requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

impl Request {
    /// Returns the JSON in the last message of a chat request.
    pub fn get_input(&self) -> Value {
        let body: Value = serde_json::from_str(&self.body).unwrap();
        let message = body["messages"].as_array().unwrap().last().unwrap();
        serde_json::from_str(message["content"].as_str().unwrap()).unwrap()
    }
}

impl MockResponse {
    pub fn from_completion(model: &str, content: &str, finish_reason: &str) -> MockResponse {
        let choice = json!({ "message": { "role": "assistant", "content": content }, "finish_reason": finish_reason });
        MockResponse::Status(200, json!({ "model": model, "choices": [choice] }).to_string())
    }

    pub fn from_error(status: u16, message: &str) -> MockResponse {
        MockResponse::Status(
            status,
            json!({ "error": { "message": message, "type": "api_error" } }).to_string(),
        )
    }
}

fn read_request(stream: &TcpStream) -> io::Result<Request> {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while reader.read_line(&mut head)? > 2 {}
    let length = head.lines().find_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok());
    let mut body = vec![0; length.ok_or(io::ErrorKind::InvalidData)?];
    reader.read_exact(&mut body)?;
    Ok(Request { head, body: String::from_utf8_lossy(&body).into() })
}

fn write_reply(mut stream: TcpStream, reply: MockResponse) -> io::Result<()> {
    match reply {
        MockResponse::Status(status, body) => {
            write!(stream, "HTTP/1.1 {status} X\r\nContent-Length: {}\r\n\r\n{body}", body.len())
        }
        MockResponse::Redirect(url) => {
            write!(stream, "HTTP/1.1 307 X\r\nLocation: {url}\r\nContent-Length: 0\r\n\r\n")
        }
        MockResponse::Close => Ok(()),
        MockResponse::Silence => stream.read(&mut [0]).map(drop),
        MockResponse::Endless => {
            stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
            io::copy(&mut io::repeat(b'x'), &mut stream).map(drop)
        }
    }
}
