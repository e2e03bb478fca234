//! Scenarios as people type and save them give the clean scenario's answers.

use zooscope_core::scenario::Scenario;

use crate::answers;

const CLEAN: &str = "servers 3\nclient alice s1 timeout=10s\nalice> create -e /a 'two words'\nalice> ls /\ncrash s3\nwait 5s\nstatus\nalice> get /a\n";

fn hints(text: &str) -> Vec<String> {
    Scenario::parse(text).unwrap().run().hints.iter().map(ToString::to_string).collect()
}

#[test]
fn harmless_differences_change_nothing() {
    let variants = [
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "  \n\n\t "),
        CLEAN.replace('\n', " # it's a note\n"),
        CLEAN.replace(" /", " \t /"),
        CLEAN.replace("crash s3", "Crash S3").replace("ls", "LS").replace("alice> get", "Alice> GET"),
        CLEAN.replace("5s", "5 s").replace("=10s", " = 10 s"),
        CLEAN.replace("5s", "5000.0MS"),
        CLEAN.replace("> ", ">"),
        CLEAN.replace("alice> ls", "[zk: localhost:2181(CONNECTED) 0] ls"),
        CLEAN.replace("create -e /a 'two words'", "create /a \"two words\" -e"),
        CLEAN.replace("alice> ls", "[zkshell: 9] ls"),
        CLEAN.trim_end().to_owned(),
    ];
    for variant in variants {
        assert_eq!(answers(&variant), answers(CLEAN), "{variant:?}");
        assert_eq!(hints(&variant), [""; 0], "{variant:?}");
    }
}

#[test]
fn lookalike_characters_are_read_as_ascii_with_a_hint() {
    for (ascii, typed, hint) in [
        ("crash s3", "crash\u{3000}s3", "line 5: read '\\u{3000}' as ' '"),
        ("ls /", "ls\u{a0}/", "line 4: read '\\u{a0}' as ' '"),
        ("-e", "–e", "line 3: read '–' as '-'"),
        ("'two words'", "“two words”", "line 3: read '“' as '\"'"),
    ] {
        let variant = CLEAN.replace(ascii, typed);
        assert_eq!(answers(&variant), answers(CLEAN));
        assert_eq!(hints(&variant), [hint]);
    }
}

#[test]
fn old_and_surprising_forms_get_zkclis_result_and_a_hint() {
    for (command, last_answer, hint) in [
        ("ls2 /a", "numChildren = 0", "ran `ls -s`"),
        ("rmr /a\na> ls /", "[zookeeper]", "ran `deleteall`"),
        ("set /a v 3\na> get /a", "v", "`-v 3`"),
        ("set /a {\"k\": \"v\"}\na> get /a", "{\"k\":", "single quotes"),
        ("create /b two words", "Acl is not valid : null", "as an ACL"),
        ("create /c #fff\na> get /c", "null", "begins a comment"),
        ("create /d 1 digest:alice:secret:r", "Created /d", "digest:alice:aYXlLOpEooaV1cRAvUL1fp9Qt7E="),
        ("setAcl /a ip:127.0.0.1:r\na> get /a", "Insufficient permission : /a", "192.0.2.101"),
        ("create /x/y", "Node does not exist: /x/y", "parent /x"),
    ] {
        let text = format!("client a\na> create /a\na> {command}");
        assert_eq!(answers(&text).last().unwrap(), last_answer);
        assert!(hints(&text)[0].contains(hint), "{:?}", hints(&text));
    }
}

#[test]
fn a_hash_within_a_word_or_quotes_is_data() {
    let text = "client 小明\n小明> create /a#b '# x &'\n小明> get /a#b # note";
    assert_eq!(answers(text)[1..], ["Created /a#b", "# x &"]);
}

#[test]
fn a_pasted_prompt_brings_its_own_client() {
    let text = "[zk: localhost:2181(CONNECTED) 0] create /a 1\n[zk: localhost:2181(CONNECTED) 1] get /a\n[zk: localhost:2181(CONNECTED) 2]";
    assert_eq!(answers(text)[1..], ["Created /a", "1"]);
}
