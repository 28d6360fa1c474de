//! Parsing of the lab's options and key files.

use crate::lab::{Keys, Nodes, TargetImbalance, VirtualNodes};

fn get_parse_error(bytes: &[u8]) -> String {
    Keys::parse(bytes).unwrap_err().to_string()
}

#[test]
fn key_file_ignores_bom_line_endings_and_whitespace() {
    for text in [
        "user 1\nUsér,2\n",
        "user 1\nUsér,2",
        "user 1\r\nUsér,2\r\n",
        "user 1\rUsér,2\r",
        "\u{feff}user 1\r\nUsér,2\r\n",
        "\n  user 1\t\n \n\nUsér,2\u{a0}\n\n",
        "user 1\nUsér,2\nuser 1\n",
    ] {
        assert_eq!(
            Keys::parse(text.as_bytes()).unwrap().as_slice(),
            ["user 1", "Usér,2"],
            "{text:?}"
        );
    }
}

#[test]
fn invalid_key_file_error_names_the_cause() {
    assert!(get_parse_error(b" \r\n").contains("no keys"));
    for other_encoding in [&b"caf\xe9"[..], b"\xff\xfek\0", b"k\0\n\0"] {
        assert!(get_parse_error(other_encoding).contains("not UTF-8"));
    }
    assert!(Keys::parse(&[b'k'; 1_024]).is_ok());
    assert!(get_parse_error(&[b'k'; 1_025]).contains("more than 1024 bytes"));
    assert!(get_parse_error("k\n".repeat(1_000_001).as_bytes()).contains("more than a million"));
    assert!(get_parse_error(&vec![0; (64 << 20) + 1]).contains("larger than 64 MiB"));
}

#[test]
fn nodes_are_a_count_or_names() {
    let nodes = |text: &str| text.parse::<Nodes>().map_err(|error| error.to_string());
    assert_eq!(nodes("3").unwrap(), nodes(" a, b ,c,").unwrap());
    assert_eq!(nodes("3").unwrap(), nodes("a\r\nb\r\nc\r\n").unwrap());
    let letters: String = ('a'..='z').map(|letter| format!("{letter},")).collect();
    assert_eq!(nodes("28").unwrap(), nodes(&format!("{letters}aa,ab")).unwrap());
    assert!(nodes("256").is_ok());
    for out_of_range in ["0", "1", "257", "99999999999999999999999"] {
        assert_eq!(nodes(out_of_range).unwrap_err(), "the lab takes 2 to 256 nodes");
    }
    for invalid in ["", "cache-1", "a b c", "2.5", "-3"] {
        assert!(nodes(invalid).unwrap_err().starts_with("expected a number of nodes"));
    }
    assert!(nodes("a,b,a").unwrap_err().contains("\"a\" is a duplicate"));
    assert!(nodes(&format!("a,{}", "b".repeat(256))).unwrap_err().contains("255 bytes"));
}

#[test]
fn target_imbalance_is_an_unambiguous_percentage() {
    let parse = |text: &str| text.parse::<TargetImbalance>().ok().map(|target| target.0);
    let fractions = ["5", " 5 % ", "2.5%", "0.5%", "100"].map(parse);
    assert_eq!(fractions, [0.05, 0.05, 0.025, 0.005, 1.0].map(Some));
    for invalid in ["", "%", "0", "0.1", "0.05%", "-5", "101", "NaN", "inf", "five"] {
        assert_eq!(parse(invalid), None, "{invalid}");
    }
}

#[test]
fn virtual_nodes_have_limits() {
    let accepted =
        ["0", "1", "1000", "1001", "many"].map(|text| text.parse::<VirtualNodes>().is_ok());
    assert_eq!(accepted, [false, true, true, false, false]);
}
