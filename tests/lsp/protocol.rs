//! Bad messages, cancellation and shutdown.

use serde_json::json;

use crate::client::{Editor, codes};
use crate::instance;
use crate::support::Sandbox;

#[test]
fn bad_messages_do_not_end_the_server() {
    let mut editor = Editor::new(Sandbox::with(&[]));
    editor.send_bytes(b"no header\r\nContent-Length: many\r\n\r\n\xff");
    editor.send(&["{not json".into()]);
    editor.until(|message| message.as_str().is_some_and(|text| text.contains("-32700")));
    editor.notify("textDocument/didOpen", json!({"textDocument": 1}));
    editor.notify(
        "textDocument/didOpen",
        json!({"textDocument": {"uri": "untitled:1", "text": ""}}),
    );
    assert_eq!(
        editor.request("textDocument/hover", json!([]))["error"]["code"],
        -32602
    );
    assert_eq!(
        editor.request("textDocument/rename", json!({}))["error"]["code"],
        -32601
    );
    editor.open("a.ts", "😀");
    let wild =
        json!({"start": {"line": u32::MAX, "character": 9}, "end": {"line": 0, "character": 1}});
    let changes = json!({"contentChanges": [{"range": wild, "text": instance("\"amii\"") + "//"}]});
    assert_eq!(
        codes(&editor.tell("didChange", "a.ts", changes)),
        ["unknown-property"]
    );
}

#[test]
fn a_change_whose_range_cannot_be_read_is_not_taken_for_the_whole_text() {
    let mut editor = Editor::new(Sandbox::with(&[]));
    editor.open("a.ts", &instance("\"amii\""));
    let at = json!({"line": -1, "character": 0});
    let change = json!({"range": {"start": at, "end": at}, "text": ""});
    let params = json!({"textDocument": {"uri": editor.uri("a.ts")}, "contentChanges": [change]});
    editor.notify("textDocument/didChange", params);
    editor.until(|message| message["method"] == "window/logMessage");
    let unchanged = editor.tell("didChange", "a.ts", json!({"contentChanges": []}));
    assert_eq!(codes(&unchanged), ["unknown-property"]);
}

#[test]
fn a_request_that_is_cancelled_while_it_waits_is_not_worked_on() {
    let mut editor = Editor::new(Sandbox::with(&[]));
    editor.open("a.ts", &instance("\"ami\"").repeat(2000));
    let params = json!({"textDocument": {"uri": editor.uri("a.ts")}, "position": {"line": 0, "character": 0}});
    let hover =
        |id: u8| json!({"id": id, "method": "textDocument/hover", "params": params}).to_string();
    editor.send(&[
        hover(1),
        hover(2),
        json!({"method": "$/cancelRequest", "params": {"id": 2}}).to_string(),
    ]);
    assert_eq!(
        editor.until(|message| message["id"] == 2)["error"]["code"],
        -32800
    );
}

#[test]
fn the_exit_status_tells_whether_a_shutdown_came_first() {
    for (shuts_down, status) in [(true, 0), (false, 1)] {
        let mut editor = Editor::new(Sandbox::with(&[]));
        if shuts_down {
            editor.request("shutdown", json!(null));
            assert_eq!(
                editor.request("textDocument/hover", json!({}))["error"]["code"],
                -32600
            );
        }
        editor.notify("exit", json!(null));
        assert_eq!(editor.server.wait().unwrap().code(), Some(status));
    }
}
