//! Keeps other sites out of the server, and keeps the page from reaching them.

use axum::extract::{Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const HEADERS: [(HeaderName, &str); 5] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
];

/// Another site can point its own name at this machine, or have a browser post here. The first shows in the Host, and
/// the second in the Origin.
pub async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    // A browser leaves out the port when it is HTTP's own.
    let suffix = if port == 80 { String::new() } else { format!(":{port}") };
    let is_ours = |value: &HeaderValue, scheme: &str| {
        ["127.0.0.1", "localhost"].iter().any(|host| *value == format!("{scheme}{host}{suffix}"))
    };
    let headers = request.headers();
    let allowed = headers.get(header::HOST).is_some_and(|host| is_ours(host, ""))
        && headers.get(header::ORIGIN).is_none_or(|origin| is_ours(origin, "http://"));
    let mut response = if allowed {
        next.run(request).await
    } else {
        (StatusCode::FORBIDDEN, "Use the address that `downtime serve` printed.").into_response()
    };
    response.headers_mut().extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
