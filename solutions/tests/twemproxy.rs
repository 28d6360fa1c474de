//! Writes keys through a real twemproxy, and finds each on the memcached that the reference names.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::Duration;

use rstest::rstest;
use solutions::stage10::Ketama;

/// A process that listens on loopback, and is killed on drop.
struct Server {
    child: Child,
    port: u16,
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

impl Server {
    fn start(command: &mut Command, port: u16) -> Server {
        Server { child: command.spawn().expect("memcached and nutcracker are installed"), port }
    }

    fn connect(&self) -> BufReader<TcpStream> {
        let mut results = (0..500).map(|_| TcpStream::connect(("127.0.0.1", self.port)));
        let stream = results
            .find_map(|result| result.inspect_err(|_| sleep(Duration::from_millis(20))).ok());
        BufReader::new(stream.expect("the server starts listening"))
    }
}

/// Sends a request, and returns the first line of the response.
fn send_request(connection: &mut BufReader<TcpStream>, request: &str) -> String {
    connection.get_mut().write_all(request.as_bytes()).unwrap();
    let mut response = String::new();
    connection.read_line(&mut response).unwrap();
    response.trim_end().to_owned()
}

/// Returns `count` distinct unused ports.
fn find_free_ports(count: usize) -> Vec<u16> {
    let listeners: Vec<_> = (0..count).map(|_| TcpListener::bind("127.0.0.1:0").unwrap()).collect();
    listeners.iter().map(|listener| listener.local_addr().unwrap().port()).collect()
}

#[rstest]
#[case::weighted(&[1, 2, 3, 4, 15])]
#[case::weight_rounds_down_to_zero_digests(&[1, 1_000, 500])]
#[case::rounded_down_to_39_digests(&[1; 25])]
#[ignore = "needs memcached and nutcracker"]
fn reference_placement_matches_twemproxy(#[case] weights: &[u32]) {
    let names: Vec<String> = (0..weights.len()).map(|index| format!("server-{index}")).collect();
    let ports = find_free_ports(weights.len() + 2);
    let (proxy_port, stats_port) = (ports[weights.len()], ports[weights.len() + 1]);

    let mut settings = format!(
        "pool:\n  listen: 127.0.0.1:{proxy_port}\n  hash: md5\n  distribution: ketama\n  servers:\n"
    );
    let mut caches = Vec::new();
    for ((name, weight), &port) in names.iter().zip(weights).zip(&ports) {
        settings += &format!("   - 127.0.0.1:{port}:{weight} {name}\n");
        let arguments =
            ["-l", "127.0.0.1", "-p", &port.to_string(), "-U", "0", "-t", "1", "-u", "nobody"];
        caches.push(Server::start(Command::new("memcached").args(arguments), port));
    }
    let mut direct: Vec<_> = caches.iter().map(Server::connect).collect();

    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("proxy.yml"), settings).unwrap();
    let arguments = [
        "-c",
        "proxy.yml",
        "-o",
        "log",
        "-p",
        "pid",
        "-a",
        "127.0.0.1",
        "-s",
        &stats_port.to_string(),
    ];
    let proxy = Server::start(
        Command::new("nutcracker").args(arguments).current_dir(directory.path()),
        proxy_port,
    );
    let mut through_proxy = proxy.connect();

    let servers: Vec<_> = names.iter().map(String::as_str).zip(weights.iter().copied()).collect();
    let ketama = Ketama::new(&servers);
    // Keys that are labels fall exactly on a point, or on the digest that rounding drops.
    let labels = names.iter().flat_map(|name| [0, 38, 39].map(|index| format!("{name}-{index}")));
    for key in (0..2_000).map(|number| format!("user:{number}")).chain(labels) {
        assert_eq!(
            send_request(&mut through_proxy, &format!("set {key} 0 0 1\r\nx\r\n")),
            "STORED"
        );
        let owner =
            names.iter().position(|name| Some(name.as_str()) == ketama.get_node(&key)).unwrap();
        assert_eq!(
            send_request(&mut direct[owner], &format!("touch {key} 0\r\n")),
            "TOUCHED",
            "{key}"
        );
    }
}
