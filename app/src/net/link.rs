//! One WebSocket, with the heartbeat that browsers do not expose.

use std::cell::{Cell, OnceCell, RefCell};
use std::marker::PhantomData;
use std::time::Duration;

use futures::StreamExt;
use futures::channel::mpsc::{UnboundedReceiver, unbounded};
use futures::lock::Mutex;
use js_sys::{Array, Uint8Array};
use leptos::prelude::*;
use model::liveness::{Liveness, Verdict};
use protocol::limits::FRAME_BYTES;
use protocol::{ClientMessage, PageRequest};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::{BinaryType, CloseEvent, Event, MessageEvent, WebSocket};

use crate::ui::task::now;

const TICK: Duration = Duration::from_secs(1);
const PONG: &str = r#"{"type":"pong"}"#;
/// What browsers report for a connection that ended without a close frame.
const ABNORMAL: u16 = 1006;

pub enum Received {
    Opened,
    Text(String),
    Binary(Vec<u8>),
    Closed(u16),
}

/// What one kind of socket carries to the server.
pub trait Request: Serialize + 'static {
    const PING: Self;
}

impl Request for ClientMessage {
    const PING: Self = Self::Ping;
}

impl Request for PageRequest {
    const PING: Self = Self::Ping;
}

/// Closes when it is dropped.
pub struct Link<Sent = ClientMessage> {
    sent: PhantomData<Sent>,
    socket: WebSocket,
    /// `None` is a tick. Each event is taken in the task that brought it, so this stays short.
    events: Mutex<UnboundedReceiver<Option<Event>>>,
    liveness: RefCell<Liveness>,
    on_pong: OnceCell<Box<dyn Fn(f64)>>,
    buffered: Cell<u32>,
    ticker: IntervalHandle,
    _listener: Closure<dyn Fn(Event)>,
}

impl<Sent: Request> Link<Sent> {
    pub fn open(path: &str, subprotocols: &[&str]) -> Result<Self, JsValue> {
        let url = window().location().origin()?.replacen("http", "ws", 1) + path;
        let subprotocols: Array = subprotocols
            .iter()
            .map(|name| JsValue::from_str(name))
            .collect();
        Self::over(WebSocket::new_with_str_sequence(&url, &subprotocols)?)
    }

    /// Takes a socket on which nothing has been said.
    pub fn over(socket: WebSocket) -> Result<Self, JsValue> {
        socket.set_binary_type(BinaryType::Arraybuffer);

        let (sender, events) = unbounded();
        if socket.ready_state() == WebSocket::OPEN {
            let _ = sender.unbounded_send(Some(Event::new("open")?));
        }
        let ticks = sender.clone();
        let ticker = set_interval_with_handle(move || _ = ticks.unbounded_send(None), TICK)?;
        let listener = Closure::new(move |event| _ = sender.unbounded_send(Some(event)));
        set_listener(&socket, Some(listener.as_ref().unchecked_ref()));
        let liveness = Liveness::new(now()).into();
        Ok(Self {
            sent: PhantomData,
            socket,
            events: events.into(),
            liveness,
            on_pong: OnceCell::new(),
            buffered: 0.into(),
            ticker,
            _listener: listener,
        })
    }

    pub async fn receive(&self) -> Received {
        let mut events = self.events.lock().await;
        while let Some(event) = events.next().await {
            let Some(event) = event else {
                self.note_upload_progress();
                if self.check() == Verdict::Dead {
                    break;
                }
                continue;
            };
            self.liveness.borrow_mut().heard(now());
            if let Some(close) = event.dyn_ref::<CloseEvent>() {
                return Received::Closed(close.code());
            }
            let Some(data) = event.dyn_ref().map(MessageEvent::data) else {
                return Received::Opened;
            };
            match data.as_string() {
                None => return Received::Binary(Uint8Array::new(&data).to_vec()),
                Some(text) if text == PONG => {
                    let sent = self.liveness.borrow_mut().pong();
                    sent.zip(self.on_pong.get())
                        .inspect(|(sent, tell)| tell(*sent));
                    self.check();
                }
                Some(text) => return Received::Text(text),
            }
        }
        Received::Closed(ABNORMAL)
    }

    /// `tell` is given the time at which each answered ping was sent.
    pub fn on_pong(&self, tell: impl Fn(f64) + 'static) {
        let _ = self.on_pong.set(Box::new(tell));
    }

    pub fn is_open(&self) -> bool {
        self.socket.ready_state() == WebSocket::OPEN
    }

    pub fn send(&self, message: &Sent) {
        if let (true, Ok(json)) = (self.is_open(), serde_json::to_string(message)) {
            let _ = self.socket.send_with_str(&json);
        }
    }

    pub fn send_input(&self, bytes: &[u8]) {
        bytes
            .chunks(FRAME_BYTES)
            .for_each(|frame| _ = self.socket.send_with_u8_array(frame));
        self.liveness.borrow_mut().sent_input(bytes.len());
        self.check();
    }

    pub fn has_unconfirmed_input(&self) -> bool {
        self.liveness.borrow().has_unconfirmed_input()
    }

    /// Pings now, as after sleep.
    pub fn probe(&self) {
        self.liveness.borrow_mut().doubt();
        self.check();
    }

    fn check(&self) -> Verdict {
        if !self.is_open() {
            return Verdict::Fine;
        }
        let verdict = self.liveness.borrow_mut().check(now());
        if verdict == Verdict::SendPing {
            self.send(&Sent::PING);
        }
        verdict
    }

    /// A pong waits behind a large paste, and a paste that is leaving is a sign of life.
    fn note_upload_progress(&self) {
        if self.buffered.replace(self.socket.buffered_amount()) > self.buffered.get() {
            self.liveness.borrow_mut().heard(now());
        }
    }
}

fn set_listener(socket: &WebSocket, listener: Option<&js_sys::Function>) {
    socket.set_onopen(listener);
    socket.set_onmessage(listener);
    socket.set_onclose(listener);
}

impl<Sent> Drop for Link<Sent> {
    fn drop(&mut self) {
        self.ticker.clear();
        set_listener(&self.socket, None);
        let _ = self.socket.close();
    }
}
