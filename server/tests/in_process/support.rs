//! A server, and people who call it.

use std::net::{Ipv4Addr, SocketAddr};

use axum::body::{Body, to_bytes};
use axum::http::{HeaderMap, Request, StatusCode, header};
use clap::Parser;
use futures::{SinkExt, StreamExt};
use hyper_util::rt::TokioIo;
use serde_json::{Value, json};
use server::{Arguments, Hosting, OnStop, Server};
use tempfile::TempDir;
use tokio::io::DuplexStream;
use tokio_tungstenite::WebSocketStream;
use tungstenite::Message;
use tungstenite::client::ClientRequestBuilder;

/// Nothing listens on it.
const ADDRESS: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 18790);

pub struct Workspace {
    server: Server,
    pub folder: TempDir,
}

/// A person, or an agent with their token.
pub struct Client<'a> {
    workspace: &'a Workspace,
    credentials: Vec<(header::HeaderName, String)>,
}

pub struct Reply {
    pub status: StatusCode,
    headers: HeaderMap,
    pub text: String,
}

pub struct Socket(pub WebSocketStream<DuplexStream>);

impl Workspace {
    pub async fn start(flags: &[&str]) -> Self {
        let folder = TempDir::new().unwrap();
        let root = folder.path().to_str().unwrap();
        let data = format!("{root}/data");
        let usual = [
            "neural-terminal",
            "--shell",
            "/bin/sh",
            "--data-dir",
            &data,
            "--workspace-root",
            root,
        ];
        let arguments = Arguments::parse_from(usual.iter().chain(flags));
        Self {
            server: Server::start(&arguments, ADDRESS, Hosting::Within)
                .await
                .unwrap(),
            folder,
        }
    }

    pub async fn stop(self) {
        self.server.stop(OnStop::End).await;
    }

    pub fn connect(&self) -> DuplexStream {
        let (ours, theirs) = tokio::io::duplex(64 * 1024);
        self.server.accept(theirs, ADDRESS);
        ours
    }

    pub fn stranger(&self) -> Client<'_> {
        Client {
            workspace: self,
            credentials: vec![(header::ORIGIN, format!("http://{ADDRESS}"))],
        }
    }

    /// Call it once.
    pub async fn admin(&self) -> Client<'_> {
        self.sign_in(self.server.sign_in_link().unwrap()).await
    }

    async fn sign_in(&self, link: &str) -> Client<'_> {
        let mut client = self.stranger();
        let form = link.split_once('?').unwrap().1;
        let reply = client
            .request(
                "POST",
                "/sign-in",
                "application/x-www-form-urlencoded",
                form.into(),
            )
            .await;
        let cookie = reply.headers[header::SET_COOKIE]
            .to_str()
            .unwrap()
            .split(';')
            .next()
            .unwrap();
        client.credentials.push((header::COOKIE, cookie.into()));
        client
    }
}

impl<'a> Client<'a> {
    pub async fn request(
        &self,
        method: &str,
        path: &str,
        content_type: &str,
        body: String,
    ) -> Reply {
        let stream = TokioIo::new(self.workspace.connect());
        let (mut sender, connection) = hyper::client::conn::http1::handshake(stream).await.unwrap();
        tokio::spawn(connection);
        let mut request = Request::builder()
            .method(method)
            .uri(path)
            .header(header::HOST, ADDRESS.to_string())
            .header(header::CONTENT_TYPE, content_type);
        for (name, value) in &self.credentials {
            request = request.header(name, value);
        }
        let response = sender
            .send_request(request.body(Body::from(body)).unwrap())
            .await
            .unwrap();
        let (parts, body) = response.into_parts();
        let bytes = to_bytes(Body::new(body), usize::MAX).await.unwrap();
        Reply {
            status: parts.status,
            headers: parts.headers,
            text: String::from_utf8(bytes.into()).unwrap(),
        }
    }

    pub async fn try_call(&self, name: &str, arguments: Value) -> Reply {
        self.request(
            "POST",
            &format!("/api/v1/{name}"),
            "application/json",
            arguments.to_string(),
        )
        .await
    }

    pub async fn call(&self, name: &str, arguments: Value) -> Value {
        let reply = self.try_call(name, arguments).await;
        assert_eq!(reply.status, StatusCode::OK, "{name}: {}", reply.text);
        serde_json::from_str(&reply.text).unwrap()
    }

    pub async fn id(&self) -> Value {
        self.call("terminals/list", json!({})).await["user_id"].take()
    }

    pub async fn invite(&self, name: &str, role: &str) -> Client<'a> {
        let invitation = self
            .call("users/invite", json!({ "name": name, "role": role }))
            .await;
        self.workspace
            .sign_in(invitation["link"].as_str().unwrap())
            .await
    }

    pub async fn agent(&self) -> Client<'a> {
        let token = self.call("tokens/create", json!({})).await;
        let bearer = format!("Bearer {}", token["token"].as_str().unwrap());
        Client {
            workspace: self.workspace,
            credentials: vec![(header::AUTHORIZATION, bearer)],
        }
    }

    /// Returns its id.
    pub async fn create_terminal(&self) -> Value {
        self.call("terminals/create", json!({ "scope": "personal" }))
            .await["id"]
            .take()
    }

    pub async fn ticket(&self, terminal_id: &Value) -> String {
        let reply = self
            .call("terminals/ticket", json!({ "terminal_id": terminal_id }))
            .await;
        reply["ticket"].as_str().unwrap().into()
    }

    pub async fn events(&self) -> Socket {
        self.upgrade("events?changes=1", &[]).await.unwrap()
    }

    pub async fn terminal_socket(&self, ticket: &str) -> Result<Socket, StatusCode> {
        self.upgrade("socket", &["terminal.v1", &format!("ticket.{ticket}")])
            .await
    }

    async fn upgrade(&self, path: &str, subprotocols: &[&str]) -> Result<Socket, StatusCode> {
        let url = format!("ws://{ADDRESS}/api/v1/{path}");
        let mut request = ClientRequestBuilder::new(url.parse().unwrap());
        for (name, value) in &self.credentials {
            request = request.with_header(name.as_str(), value);
        }
        for subprotocol in subprotocols {
            request = request.with_sub_protocol(*subprotocol);
        }
        match tokio_tungstenite::client_async(request, self.workspace.connect()).await {
            Ok((socket, _)) => Ok(Socket(socket)),
            Err(tungstenite::Error::Http(refusal)) => Err(refusal.status()),
            Err(other) => panic!("{other}"),
        }
    }
}

impl Socket {
    pub async fn send(&mut self, message: Value) {
        self.0
            .send(Message::text(message.to_string()))
            .await
            .unwrap();
    }

    /// Says hello, and acknowledges the first frame.
    pub async fn shake_hands(&mut self) {
        self.send(json!({ "type": "hello", "cols": 80, "rows": 24 }))
            .await;
        while !self.0.next().await.unwrap().unwrap().is_binary() {}
        self.send(json!({ "type": "ack", "frames": 1 })).await;
    }

    /// The next message of this type. Pings are answered meanwhile.
    pub async fn receive(&mut self, kind: &str) -> Value {
        loop {
            if let Message::Text(text) = self.0.next().await.unwrap().unwrap() {
                let message: Value = serde_json::from_str(&text).unwrap();
                if message["type"] == kind {
                    return message;
                }
            }
        }
    }

    pub async fn close_code(&mut self) -> u16 {
        loop {
            if let Message::Close(frame) = self.0.next().await.unwrap().unwrap() {
                return frame.unwrap().code.into();
            }
        }
    }
}
