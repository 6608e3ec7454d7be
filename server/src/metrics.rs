//! What `/metrics` reports.

use std::sync::LazyLock;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::registry::Registry;
use protocol::ErrorCode;

pub static METRICS: LazyLock<Metrics> = LazyLock::new(Metrics::default);

#[derive(Default)]
pub struct Metrics {
    pub viewers: Gauge,
    pub sent_bytes: Counter,
    pub received_bytes: Counter,
    pub skips: Counter,
    refusals: Family<[(&'static str, String); 1], Counter>,
}

/// Counts as a viewer until it is dropped.
pub struct Viewing(());

impl Drop for Viewing {
    fn drop(&mut self) {
        METRICS.viewers.dec();
    }
}

impl Metrics {
    pub fn count_viewer(&self) -> Viewing {
        self.viewers.inc();
        Viewing(())
    }

    pub fn count_refusal(&self, code: ErrorCode) {
        let code = serde_json::json!(code).as_str().unwrap_or_default().into();
        self.refusals.get_or_create(&[("code", code)]).inc();
    }

    /// In the OpenMetrics text format.
    pub fn report(&self, terminals: usize, agents: usize) -> String {
        let mut all = Registry::with_prefix("neural_terminal");
        all.register(
            "terminals",
            "Terminals that have not exited",
            ConstGauge::new(terminals as i64),
        );
        all.register(
            "viewers",
            "Sockets attached to a terminal",
            self.viewers.clone(),
        );
        all.register("agents", "Agent processes", ConstGauge::new(agents as i64));
        all.register(
            "sent_bytes",
            "Bytes in frames sent to viewers",
            self.sent_bytes.clone(),
        );
        all.register(
            "received_bytes",
            "Bytes of input from viewers",
            self.received_bytes.clone(),
        );
        all.register(
            "skips",
            "Snapshots sent to viewers in place of output",
            self.skips.clone(),
        );
        all.register(
            "refusals",
            "Requests and socket messages answered with an error",
            self.refusals.clone(),
        );
        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = prometheus_client::encoding::text::encode(&mut text, &all);
        text
    }
}
