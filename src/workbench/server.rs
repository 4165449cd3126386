//! The HTTP server: the page's files, and one address for each thing that the page can ask.

use std::collections::HashMap;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{DefaultBodyLimit, Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde_json::{Value, json};

use super::folder::Folder;
use super::token::Token;
use super::workers::Workers;
use super::{assets, guard};
use crate::input::LARGEST_FILE;
use downtime_rules::language::Diagnostic;
use downtime_workbench::{call, refusal};

/// In bytes: room for the largest file that can be read, and the rest of a request.
const LARGEST_REQUEST: usize = LARGEST_FILE as usize + 2_000_000;
/// A browser keeps unsaved text by address, so the same ports are tried each time.
const USUAL_PORTS: [u16; 4] = [4620, 4621, 4622, 4623];

pub struct Server {
    listener: TcpListener,
    pub token: Token,
    folder: Folder,
    workers: Workers,
}

impl Server {
    /// Listens on the loopback address, where no other machine can reach it.
    pub fn bind(folder: Folder, port: Option<u16>, time_limit: Duration) -> Result<Self, Diagnostic> {
        let listen = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let usual = || USUAL_PORTS.into_iter().find_map(|port| listen(port).ok()).map_or_else(|| listen(0), Ok);
        let start = || {
            let listener = port.map_or_else(usual, listen)?;
            let token = Token::new(listener.local_addr()?.port())?;
            Ok(Self { listener, token, workers: Workers::new(folder.root(), time_limit)?, folder })
        };
        start().map_err(failed)
    }

    /// Serves until the process is stopped. Requests take turns on one thread, so two saves cannot interleave.
    pub fn run(self) -> Result<(), Diagnostic> {
        let serve = async {
            self.listener.set_nonblocking(true)?;
            let listener = tokio::net::TcpListener::from_std(self.listener.try_clone()?)?;
            let routes = Router::new()
                .route("/api/{route}", post(api))
                // The page's own files are the same for everyone, and tell a visitor who has no token what to do.
                .fallback(get(assets::asset))
                .layer(DefaultBodyLimit::max(LARGEST_REQUEST))
                .layer(middleware::from_fn_with_state(listener.local_addr()?.port(), guard::guard));
            axum::serve(listener, routes.with_state(Arc::new(self))).await
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        runtime.and_then(|runtime| runtime.block_on(serve)).map_err(failed)
    }
}

fn failed(error: std::io::Error) -> Diagnostic {
    Diagnostic::new(format!("the workbench cannot start: {}", error.kind())).help("choose another `--port`")
}

async fn api(
    State(server): State<Arc<Server>>,
    Path(route): Path<String>,
    Query(query): Query<HashMap<String, String>>,
    Json(body): Json<Value>,
) -> Response {
    if !query.get("token").is_some_and(|token| server.token.admits(token)) {
        return (StatusCode::UNAUTHORIZED, "Use the whole address that `downtime serve` printed.").into_response();
    }
    let reply = match &*route {
        "work" => server.workers.run(&body).await,
        _ => call(json!({ route: body }), &server.folder).map(|reply| reply.to_string().into()).map_err(refusal),
    };
    reply.map_err(|json| (StatusCode::BAD_REQUEST, [(header::CONTENT_TYPE, "application/json")], json)).into_response()
}
