//! Trusting the server's own authority, on a device that has just scanned a code.

use leptos::prelude::*;

use super::Card;

/// Opens this device's steps, and says whether HTTPS works yet.
const SCRIPT: &str = "\
    const part = id => document.getElementById(id);\
    const isApple = /iP|Mac/.test(navigator.userAgent) && navigator.maxTouchPoints > 0;\
    part(/Android/.test(navigator.userAgent) ? 'android' : isApple ? 'ios' : 'other').open = true;\
    const probe = () => fetch(new URL('/healthz', part('next').href), { mode: 'no-cors', cache: 'no-store' })\
        .then(() => { part('steps').hidden = true; part('done').hidden = false; });\
    part('check').addEventListener('click', () => probe().catch(() => { part('waiting').hidden = false; }));\
    document.addEventListener('visibilitychange', () => probe().catch(() => {}));\
    probe().catch(() => {});";

#[component]
pub fn Trust(
    origin: String,
    certificate: &'static str,
    fingerprint: String,
    nonce: String,
) -> impl IntoView {
    view! {
        <Card title="Trust this server">
            <div id="done" class="splash-card" role="status" hidden>
                <p>"This device trusts it. Now scan the sign-in code, or open your sign-in link."</p>
                <a id="next" class="button" href=origin>"I am signed in already"</a>
            </div>
            <div id="steps" class="splash-card">
            <p>"Install its certificate once. It can vouch for this server alone, and for no other site."</p>
            <a class="button primary" href=certificate>"Download the certificate"</a>
            <div class="trust-steps">
                <details id="ios" name="system">
                    <summary>"iPhone or iPad"</summary>
                    <ol>
                        <li>"Download it in Safari, and choose Allow."</li>
                        <li>"In Settings, open Profile Downloaded, and choose Install."</li>
                        <li>"Open General, About, Certificate Trust Settings, and turn on Neural Terminal."</li>
                    </ol>
                </details>
                <details id="android" name="system">
                    <summary>"Android"</summary>
                    <ol>
                        <li>"Download it. Ignore any offer to open it."</li>
                        <li>"In Settings, search for CA certificate, and choose Install anyway."</li>
                        <li>"Pick neural-terminal.crt from Downloads."</li>
                    </ol>
                </details>
                <details id="other" name="system">
                    <summary>"A computer"</summary>
                    <ol>
                        <li>"Download it."</li>
                        <li>"Import it as an authority that may identify websites: in Keychain Access on a Mac, among the trusted roots on Windows, or in the browser's own settings."</li>
                    </ol>
                </details>
            </div>
            <small>"Before you install it, check that its SHA-256 fingerprint is the one on the screen that showed you the code:"</small>
            <code class="fingerprint">{fingerprint}</code>
            <button id="check" type="button" class="button">"Check"</button>
            <p id="waiting" role="alert" hidden>"This device does not trust it yet. Finish the steps above, and check again."</p>
            </div>
            <script nonce=nonce inner_html=SCRIPT></script>
        </Card>
    }
}
