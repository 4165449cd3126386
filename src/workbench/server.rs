//! The HTTP server, and the handful of things that the page can post to it.

use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{DefaultBodyLimit, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde::Deserialize;
use serde_json::{Value, json};

use super::folder::{Folder, Saved};
use super::token::{self, Token};
use super::worker::Order;
use super::workers::Workers;
use super::{assets, guard};
use crate::input::{EXAMPLES, LARGEST_FILE};
use downtime_analysis::list::Listing;
use downtime_rules::language::{Diagnostic, Diagnostics};
use downtime_rules::rulebook::Library;
use downtime_workbench::{Drafts, Job, Problem, edit};

/// In bytes: room for the largest file that can be read, and the rest of a request.
const LARGEST_REQUEST: usize = LARGEST_FILE as usize + 2_000_000;
/// A browser keeps unsaved text by address, so the same ports are tried each time.
const USUAL_PORTS: [u16; 4] = [4620, 4621, 4622, 4623];

pub struct Server {
    listener: TcpListener,
    port: u16,
    token: Arc<Token>,
    shared: Arc<Shared>,
}

struct Shared {
    folder: Folder,
    workers: Workers,
}

struct Refusal(Vec<Problem>);

type Reply = Result<Json<Value>, Refusal>;

impl Server {
    /// Listens on the loopback address, where no other machine can reach it.
    pub fn bind(folder: &Path, port: Option<u16>, time_limit: Duration) -> Result<Self, Diagnostic> {
        let folder = Folder::new(folder)?;
        let listen = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let usual = || USUAL_PORTS.into_iter().find_map(|port| listen(port).ok()).map_or_else(|| listen(0), Ok);
        let listener = port.map_or_else(usual, listen).map_err(failed)?;
        let shared = Arc::new(Shared { folder, workers: Workers::new(time_limit).map_err(failed)? });
        let token = Arc::new(Token::new().map_err(failed)?);
        Ok(Self { port: listener.local_addr().map_err(failed)?.port(), listener, token, shared })
    }

    pub fn address(&self) -> String {
        self.token.address(self.port)
    }

    pub fn open_browser(&self) -> std::io::Result<()> {
        self.token.open_browser(self.port)
    }

    /// Serves until the process is stopped. Requests take turns on one thread, so two saves cannot interleave.
    pub fn run(self) -> Result<(), Diagnostic> {
        let routes = Router::new()
            .route("/api/token", post(StatusCode::NO_CONTENT))
            .route("/api/welcome", post(welcome))
            .route("/api/example", post(example))
            .route("/api/builtin", post(builtin))
            .route("/api/open", post(open))
            .route("/api/save", post(save))
            .route("/api/edit", post(change))
            .route("/api/work", post(work))
            .route_layer(middleware::from_fn_with_state(self.token, token::require))
            // The page's own files are the same for everyone, and tell a visitor who has no token what to do.
            .fallback(get(assets::asset))
            .layer(DefaultBodyLimit::max(LARGEST_REQUEST))
            .layer(middleware::from_fn_with_state(self.port, guard::guard))
            .with_state(self.shared);
        let serve = async {
            self.listener.set_nonblocking(true)?;
            axum::serve(tokio::net::TcpListener::from_std(self.listener)?, routes).await
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        runtime.and_then(|runtime| runtime.block_on(serve)).map_err(failed)
    }
}

fn failed(error: std::io::Error) -> Diagnostic {
    Diagnostic::new(format!("the workbench cannot start: {}", error.kind())).help("choose another `--port`")
}

impl<T: Into<Diagnostics>> From<T> for Refusal {
    fn from(problems: T) -> Self {
        Self(Problem::all(problems))
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (StatusCode::BAD_REQUEST, Json(json!({ "problems": self.0 }))).into_response()
    }
}

async fn welcome(State(shared): State<Arc<Shared>>) -> Reply {
    let examples = EXAMPLES.all().into_iter().map(|example| json!({ "name": example.name, "title": example.title() }));
    Ok(Json(json!({
        "folder": shared.folder.root().to_string_lossy(),
        "files": shared.folder.list(),
        "examples": examples.collect::<Vec<_>>(),
        "library": Listing::of_builtins()?,
    })))
}

#[derive(Deserialize)]
struct Named {
    name: String,
}

impl Named {
    fn missing(&self) -> Diagnostic {
        Diagnostic::new(format!("there is nothing called `{}`", self.name))
            .help("go back to the start, and choose again")
    }
}

async fn example(Json(named): Json<Named>) -> Reply {
    Ok(Json(json!(EXAMPLES.named(&named.name).ok_or_else(|| named.missing())?.files()?)))
}

async fn builtin(Json(named): Json<Named>) -> Reply {
    Ok(Json(json!({ "text": Library::builtin_file(&named.name).ok_or_else(|| named.missing())?.text() })))
}

async fn open(State(shared): State<Arc<Shared>>, Json(named): Json<Named>) -> Reply {
    Ok(Json(json!(shared.folder.open(Path::new(&named.name))?)))
}

#[derive(Deserialize)]
struct Saving {
    name: PathBuf,
    text: String,
    version: Option<String>,
}

async fn save(State(shared): State<Arc<Shared>>, Json(file): Json<Saving>) -> Result<Response, Refusal> {
    Ok(match shared.folder.save(&file.name, &file.text, file.version.as_deref())? {
        Saved::Version(version) => Json(json!({ "version": version })).into_response(),
        Saved::Changed(now) => (StatusCode::CONFLICT, Json(json!({ "disk": now }))).into_response(),
    })
}

#[derive(Deserialize)]
struct Editing {
    text: String,
    changes: Vec<edit::Change>,
}

async fn change(Json(editing): Json<Editing>) -> Reply {
    Ok(Json(json!({ "text": edit::apply(&editing.text, &editing.changes)? })))
}

#[derive(Deserialize)]
struct Working {
    #[serde(flatten)]
    job: Job,
    #[serde(default)]
    drafts: Drafts,
}

async fn work(State(shared): State<Arc<Shared>>, Json(working): Json<Working>) -> Result<Vec<u8>, Refusal> {
    let Working { job, drafts } = working;
    shared.workers.run(&Order { job, drafts, folder: shared.folder.clone() }).await.map_err(Refusal)
}
