//! What loads the desktop, and what shows until it has.

use leptos::prelude::*;
use protocol::{SignedIn, TerminalId, TerminalList};

use super::Frame;

/// xterm-js-rs imports the first two by their old bare names.
const MODULES: [(&str, &str); 6] = [
    ("xterm", "xterm.js"),
    ("xterm-addon-search", "addon-search.js"),
    ("emulator", "emulator.mjs"),
    ("marks", "marks.mjs"),
    ("guesses", "guesses.mjs"),
    ("dom-renderer", "dom-renderer.mjs"),
];
const FONT: &str = "files/jetbrains-mono-latin-wght-normal.woff2";

const HEAD_START: &str = include_str!("../../../public/head-start.js");

/// What spares the page some round trips before its first prompt.
pub struct HeadStart {
    pub list: TerminalList,
    pub ticket: Option<(String, TerminalId)>,
    /// The person has no terminal to show.
    pub is_newcomer: bool,
}

/// For the head: fetches and starts the WebAssembly, and tells [`Loading`] if that fails.
pub fn scripts(head_start: &HeadStart, frame: Frame) -> impl IntoView + use<> {
    let (ticket, terminal_id) = head_start.ticket.clone().unzip();
    let newcomer_id = head_start
        .is_newcomer
        .then(|| head_start.list.user_id.to_string());
    let Frame { assets, nonce } = frame;
    let url = |file: &str| format!("{assets}/{file}");
    let imports: serde_json::Map<_, _> = MODULES
        .iter()
        .map(|(name, file)| (name.to_string(), url(file).into()))
        .collect();
    let import_map = serde_json::json!({ "imports": imports }).to_string();
    // The wasm compiles as it arrives, without waiting for the modules.
    let start = format!(
        "Promise.all([fetch('{}').then(reply => WebAssembly.compileStreaming(reply)), import('{}')])\
         .then(([wasm, frontend]) => frontend.default({{ module_or_path: wasm }})).catch(error => {{\
         document.getElementById('loading').dataset.failed = ''; throw error; }});",
        url("frontend.wasm"),
        url("frontend.js"),
    );
    let preloads =
        MODULES
            .map(|(_, file)| file)
            .into_iter()
            .chain(["widths.mjs", "frontend.js", "split.js"]);
    view! {
        <script nonce=nonce.clone() data-ticket=ticket data-terminal-id=terminal_id.map(|id| id.to_string()) data-newcomer-id=newcomer_id inner_html=HEAD_START></script>
        <script type="importmap" nonce=nonce.clone() inner_html=import_map></script>
        <link rel="preload" href=url("frontend.wasm") r#as="fetch" crossorigin="" />
        <link rel="preload" href=url(FONT) r#as="font" crossorigin="" />
        {preloads.map(|file| view! { <link rel="modulepreload" href=url(file) /> }).collect_view()}
        <script type="module" nonce=nonce inner_html=start></script>
    }
}

/// The splash screen. It also carries `signed_in` and `list`, which the desktop reads as it starts.
#[component]
pub fn Loading(signed_in: SignedIn, list: TerminalList) -> impl IntoView {
    view! {
        <main id="loading" class="splash" data-session=serde_json::to_string(&signed_in).ok() data-terminals=serde_json::to_string(&list).ok()>
            <div class="splash-card">
                <div class="logo"></div>
                <p class="while-loading" role="status">"Starting Neural Terminal…"</p>
                <div class="if-failed" role="alert">
                    <h1>"The page did not load"</h1>
                    <p>"Check your connection and reload. Your shells are still running."</p>
                </div>
                <noscript><p>"Neural Terminal needs JavaScript."</p></noscript>
            </div>
        </main>
    }
}
