//! The command as a user runs it: what goes to which stream, and the exit status.

use assert_cmd::cargo::cargo_bin_cmd;

/// The exit status, standard output and standard error.
fn zooscope(arguments: &[&str], input: impl Into<Vec<u8>>) -> (i32, String, String) {
    let output = cargo_bin_cmd!("zooscope").args(arguments).write_stdin(input).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn run_prints_fresh_answers() {
    let (status, out, err) = zooscope(&["run", "-"], "until leader\nstatus s3\n#> stale\n");
    assert_eq!((status, &*out, &*err), (0, "until leader\nstatus s3\n#> s3 leader epoch 1\n", ""));
}

#[test]
fn the_seed_flag_is_the_seed_statement() {
    let text = "client a\na> lock /l\na> ls /l\n";
    let flagged = zooscope(&["run", "-", "--seed", "7"], text).1;
    assert_eq!(format!("seed 7\n{flagged}"), zooscope(&["run", "-"], format!("seed 7\n{text}")).1);
    assert_ne!(flagged, zooscope(&["run", "-"], text).1);
}

#[test]
fn a_mistyped_scenario_gives_its_line_and_status_2_and_runs_nothing() {
    let (status, out, err) = zooscope(&["run", "-"], "status\ncrsh s1\n");
    assert_eq!((status, &*out), (2, ""));
    assert_eq!(err, "error: standard input: line 2: unknown statement `crsh`; did you mean `crash`?\n");
}

#[test]
fn unreadable_input_gives_status_2() {
    for (arguments, input, cause) in [
        (["run", "-"], b"status\n\xff\xfe".to_vec(), "line 2: this is not UTF-8"),
        (["run", "-"], vec![b'#'; 2 << 20], "1 MB"),
        (["check", "absent.zk"], Vec::new(), "absent.zk"),
    ] {
        let (status, _, err) = zooscope(&arguments, input);
        assert!(status == 2 && err.contains(cause), "{status}: {err}");
    }
}

#[test]
fn a_failed_expect_gives_status_1_after_the_transcript_so_far() {
    let (status, out, err) = zooscope(&["run", "-"], "status s1\nexpect leader\nstatus s2\n");
    assert_eq!((status, &*out), (1, "status s1\n#> s1 looking\nexpect leader\n"));
    assert!(err.contains("line 2: expected `leader`"));
}

#[test]
fn check_shows_a_diff_and_gives_status_1() {
    assert_eq!(zooscope(&["check", "-"], "status s1\r\n#> s1 looking\r\n").0, 0);
    let (status, out, _) = zooscope(&["check", "-"], "status s1\n#> s1 down\n");
    assert!(status == 1 && out.contains("-#> s1 down\n+#> s1 looking\n"), "{status}: {out}");
}

#[test]
fn hints_stay_out_of_the_transcript() {
    let (status, out, err) = zooscope(&["run", "-"], "client a\na> rmr /x\n");
    assert!(
        status == 0 && !out.contains("deleteall") && err.starts_with("hint: standard input: line 2:"),
        "{out}{err}"
    );
}

#[test]
fn a_broken_guarantee_is_named_and_gives_status_1_after_the_whole_transcript() {
    let text = "break flush-before-ack\nclient a s1\na> create /x\n";
    let (status, out, err) = zooscope(&["run", "-"], text);
    assert!(status == 1 && out.ends_with("#> Created /x\n"), "{status}: {out}");
    assert!(err.contains("line 2: Broken: durability. s") && err.contains("tells s3 that 1:1 is on its disk"), "{err}");
    assert_eq!(zooscope(&["run", "-"], format!("{text}expect broken")).0, 0);
}

#[test]
fn chaos_prints_nothing_but_a_shrunk_scenario() {
    let (status, out, err) = zooscope(&["chaos", "--seeds", "0..20"], "");
    assert!((status, &*out) == (0, "") && err.contains("TRUNC") && err.contains("20 seeds passed"), "{err}");

    let (status, out, _) = zooscope(&["chaos", "--seeds", "0..60", "--break", "majority"], "");
    assert_eq!(status, 1);
    assert_eq!(zooscope(&["run", "-"], out.clone()).0, 1);
    assert_eq!(zooscope(&["run", "-"], out.strip_prefix("break majority\n").unwrap()).0, 0);
}

#[test]
fn chaos_refuses_a_bad_range_or_rule() {
    for (arguments, cause) in [
        (&["chaos", "--seeds", "5..5"][..], "the range is empty"),
        (&["chaos", "--seeds", "0-9"], "not a whole number"),
        (&["chaos", "--seeds", "0..9", "--break", "majorty"], "majority"),
    ] {
        let (status, _, err) = zooscope(arguments, "");
        assert!(status == 2 && err.contains(cause), "{status}: {err}");
    }
}
