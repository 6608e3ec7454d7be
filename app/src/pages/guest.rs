//! A guest's page. It needs no WebAssembly: `public/guest.mjs` does the rest.

use leptos::prelude::*;
use model::colors::theme_of;
use model::fonts;
use protocol::limits::SUGGESTION_BYTES;
use protocol::{Scheme, Theme};

use super::Frame;

#[component]
pub fn Watching(title: String, inviter: String, frame: Frame) -> impl IntoView {
    let Frame { assets, nonce } = frame;
    let theme = |theme| theme_of(Scheme::default().palette(theme));
    let look = serde_json::json!({ "light": theme(Theme::Light), "dark": theme(Theme::Dark), "fontFamily": fonts::stack("") });
    let preload = |file| view! { <link rel="modulepreload" href=format!("{assets}/{file}") /> };
    view! {
        <main id="guest" class="guest" data-look=look.to_string()>
            <header>
                <h1>{title}<small>{inviter}" lets you watch"</small></h1>
                <span id="state" class="connection" role="status" data-state="Connecting"><span>"Connecting"</span></span>
                <button id="zoom" type="button" class="button" hidden>"Fit"</button>
            </header>
            <div id="screen" class="guest-screen" tabindex="0" role="region" aria-label="Terminal"><div id="host" class="terminal-host"></div></div>
            <p id="note" role="status"></p>
            <noscript><p>"Watching needs JavaScript."</p></noscript>
            <form id="suggest" class="inline-form">
                <input id="command" class="command-box" aria-label="Command" placeholder="Suggest a command" required maxlength=SUGGESTION_BYTES autocomplete="off" autocapitalize="off" spellcheck="false"
                    {..leptos::attr::custom::custom_attribute("autocorrect", "off")} />
                <button class="button primary">"Suggest"</button>
            </form>
        </main>
        {["xterm.js", "emulator.mjs", "widths.mjs", "dom-renderer.mjs", "guest-screen.mjs"].map(preload)}
        <script type="module" nonce=nonce src=format!("{assets}/guest.mjs")></script>
    }
}
