//! Rejects requests from other sites, to prevent cross-site request forgery (CSRF) and DNS
//! rebinding. Any site's page can make a browser send requests to this machine.

use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; img-src data:; \
    connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

pub async fn check(State(port): State<u16>, request: Request, next: Next) -> Response {
    if !is_allowed(request.headers()) {
        let why = format!("This server answers only its own pages, at http://127.0.0.1:{port}/.");
        return (StatusCode::FORBIDDEN, why).into_response();
    }
    let mut response = next.run(request).await;
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn is_allowed(headers: &HeaderMap) -> bool {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let site = text(HeaderName::from_static("sec-fetch-site"));
    // A link on another site may open a page here, but that site's scripts and images may not load
    // anything.
    let is_visit = text(HeaderName::from_static("sec-fetch-dest")) == Some("document");
    // The port may be any, since a tunnel such as `ssh -L` changes it.
    let host = text(header::HOST).unwrap_or_default();
    let name = host.rsplit_once(':').map_or(host, |(name, _)| name);
    ["127.0.0.1", "localhost", "[::1]"].contains(&name)
        && text(header::ORIGIN).is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
        && (is_visit || site.is_none_or(|site| ["same-origin", "none"].contains(&site)))
}
