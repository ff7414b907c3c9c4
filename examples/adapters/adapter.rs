//! An adapter in Rust, for F_431(i). Put your own code in the arms of `answer`.
//!
//!     rustc --edition 2021 examples/adapters/adapter.rs
//!     isoproof check vectors/toy-431 -- ./adapter
//!
//! SPDX-License-Identifier: MIT

const P: u64 = 431;

fn number(word: &str) -> u64 {
    u64::from_str_radix(word, 16).expect("a number in hex")
}

/// A byte string is a colon and its hex.
fn decode(word: &str) -> Option<u64> {
    let value = (word.len() == 5).then(|| number(&word[1..3]) + 256 * number(&word[3..]))?;
    (value < P).then_some(value)
}

fn answer(line: &str) -> String {
    let words: Vec<&str> = line.split_whitespace().collect();
    let n = |i: usize| number(words[i]);
    let results = match words[0] {
        "params" => return format!("ok 1 {P:x} 1 0 polynomial"),
        "fp_add" => Some(vec![n(1) + n(2)]),
        "fp_mul" => Some(vec![n(1) * n(2)]),
        "fp_sqrt" => (0..P).find(|r| r * r % P == n(1)).map(|r| vec![r]),
        "fp_decode" => decode(words[1]).map(|a| vec![a]),
        "fp2_mul" => Some(vec![
            n(1) * n(3) + (P - n(2)) * n(4),
            n(1) * n(4) + n(2) * n(3),
        ]),
        _ => return "unsupported".into(),
    };
    results.map_or("reject".into(), |values| {
        let words: Vec<String> = values.iter().map(|v| format!("{:x}", v % P)).collect();
        format!("ok {}", words.join(" "))
    })
}

fn main() {
    // Rust flushes standard output at each line end, as `check` needs.
    for line in std::io::stdin().lines() {
        println!("{}", answer(&line.expect("a line of text")));
    }
}
