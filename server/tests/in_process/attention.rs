//! A page that is left alone.

use std::time::Duration;

use serde_json::json;
use tokio::time::Instant;

use crate::support::Workspace;

#[tokio::test]
async fn what_came_in_sight_needs_its_person_a_minute_after_their_last_sign_of_life() {
    let workspace = Workspace::start(&[]).await;
    let admin = workspace.admin().await;
    let bo = admin.invite("Bo", "member").await;
    let channel_id = admin.call("team/overview", json!({})).await["channels"][0]["id"].take();
    let mut page = admin.events().await;
    let last_sign = Instant::now();
    page.send(json!({ "type": "looking", "subjects": [{ "channel": channel_id }] }))
        .await;
    page.send(json!({ "type": "ping" })).await;
    page.receive("pong").await;
    bo.call(
        "messages/send",
        json!({ "channel_id": channel_id, "text": "@Admin?" }),
    )
    .await;

    tokio::time::pause();
    assert_eq!(
        page.receive("notices").await["notices"][0]["text"],
        "Bo mentioned you"
    );
    assert!((Duration::from_secs(60)..Duration::from_secs(62)).contains(&last_sign.elapsed()));
    tokio::time::resume();
    drop(page);
    workspace.stop().await;
}
