//! MessagePack values, against bytes written out from the specification.
#![cfg(feature = "file")]

use isakit::ErrorKind;
use isakit::msgpack::{Data, Value};

fn read(bytes: &[u8]) -> Value {
    Value::parse(bytes).unwrap()
}

#[test]
fn every_marker_reads_as_its_value_and_comes_back() {
    let cases: &[(&str, &[&[u8]])] = &[
        ("nil", &[b"\xc0"]),
        ("false", &[b"\xc2"]),
        ("true", &[b"\xc3"]),
        ("5", &[b"\x05", b"\xcc\x05", b"\xcd\0\x05", b"\xce\0\0\0\x05", b"\xd0\x05"]),
        ("-2", &[b"\xfe", b"\xd0\xfe", b"\xd1\xff\xfe", b"\xd2\xff\xff\xff\xfe"]),
        ("18446744073709551615", &[b"\xcf\xff\xff\xff\xff\xff\xff\xff\xff"]),
        ("-9223372036854775808", &[b"\xd3\x80\0\0\0\0\0\0\0"]),
        ("1.5f32", &[b"\xca\x3f\xc0\0\0"]),
        ("1.5", &[b"\xcb\x3f\xf8\0\0\0\0\0\0"]),
        ("NaN(0x7f800001)f32", &[b"\xca\x7f\x80\0\x01"]),
        (r#""\x1b""#, &[b"\xa1\x1b", b"\xd9\x01\x1b", b"\xda\0\x01\x1b", b"\xdb\0\0\0\x01\x1b"]),
        ("bin(07)", &[b"\xc4\x01\x07", b"\xc5\0\x01\x07", b"\xc6\0\0\0\x01\x07"]),
        ("[1]", &[b"\x91\x01", b"\xdc\0\x01\x01", b"\xdd\0\0\0\x01\x01"]),
        ("{1: 2}", &[b"\x81\x01\x02", b"\xde\0\x01\x01\x02", b"\xdf\0\0\0\x01\x01\x02"]),
        ("{1: 2, 1: 3}", &[b"\x82\x01\x02\x01\x03"]),
        ("ext(-1, 07)", &[b"\xd4\xff\x07", b"\xc7\x01\xff\x07", b"\xc8\0\x01\xff\x07"]),
        ("ext(1, 4142)", &[b"\xd5\x01AB", b"\xc9\0\0\0\x02\x01AB"]),
        ("ext(1, 41424344)", &[b"\xd6\x01ABCD"]),
        ("ext(1, 4142434441424344)", &[b"\xd7\x01ABCDABCD"]),
        ("ext(1, 41424344414243444142434441424344)", &[b"\xd8\x01ABCDABCDABCDABCD"]),
    ];
    for (shown, encodings) in cases {
        for bytes in *encodings {
            assert_eq!(read(bytes).to_string(), *shown);
            assert_eq!(read(bytes).to_bytes().unwrap(), *bytes);
            assert!((0..bytes.len()).all(|size| Value::parse(&bytes[..size]).is_err()));
        }
    }
}

#[test]
fn an_encoding_lasts_while_the_data_fits_it() {
    let cases: [(i128, &[u8]); 5] = [
        (1, b"\xd0\x01"),
        (-128, b"\xd0\x80"),
        (128, b"\xcc\x80"),
        (-129, b"\xd1\xff\x7f"),
        (65536, b"\xce\0\x01\0\0"),
    ];
    for (number, bytes) in cases {
        let mut value = read(b"\xd0\x05");
        value.data = Data::Int(number);
        assert_eq!(value.to_bytes().unwrap(), bytes);
    }
    let too_large = Value::from(Data::Int(1 << 64));
    assert_eq!(too_large.to_bytes().unwrap_err().kind(), ErrorKind::DoesNotFit);
}

#[test]
fn errors_have_an_offset_and_a_path() {
    let error = |bytes: &[u8]| Value::parse(bytes).unwrap_err().to_string();
    assert_eq!(error(b"\x81\xa1k\x92\x01\xcd\0"), "offset 0x6: k[1]: needs 2 bytes, 1 left");
    assert_eq!(error(b"\x01\x02"), "offset 0x1: 1 byte after the value");
    assert_eq!(error(b"\x91\xc1"), "offset 0x1: [0]: no MessagePack value starts with 0xc1");
    assert_eq!(
        error(b"\xdd\xff\xff\xff\xff\0"),
        "offset 0x0: a count of 4294967295 does not fit the 1 byte left"
    );
}

#[test]
fn nesting_ends_at_256_in_both_directions() {
    let nested = |depth| [vec![0x91; depth], vec![0]].concat();
    let deepest = read(&nested(256));
    assert_eq!(deepest.to_bytes().unwrap(), nested(256));
    assert_eq!(Value::parse(nested(100_000)).unwrap_err().offset(), Some(256));
    assert!(Value::from(vec![deepest]).to_bytes().is_err());
}

#[test]
fn a_float_that_is_too_large_does_not_become_infinite() {
    let build = |tag: &str, text: &str| {
        let metadata = serde_json::json!([{"k": {tag: text}}]);
        let dump =
            serde_json::json!({"format": "amdhsa", "format_version": 1, "metadata": metadata});
        isakit::amdhsa::Object::from_json(dump.to_string())?.to_bytes()
    };
    assert_eq!(build("$f32", "-inf").unwrap(), b"\x81\xa1k\xca\xff\x80\0\0");
    assert!(build("$f64", "1e39").is_ok());
    for (tag, text) in [("$f32", "1e39"), ("$f64", "-1e309")] {
        assert!(build(tag, text).unwrap_err().message().contains("too large"));
    }
}
