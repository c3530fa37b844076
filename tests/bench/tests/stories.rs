//! If a recorded story costs more, so does every operator's bill.

use std::process::Command;

#[test]
fn a_paid_purchase_costs_no_more_than_it_did() {
    let run = Command::new(env!("CARGO_BIN_EXE_berth-bench"))
        .args(["--only", "quick-stories", "--check"])
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&[run.stdout, run.stderr].concat()).into_owned();
    assert!(run.status.success(), "{printed}");
}
