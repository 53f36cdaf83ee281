//! Rejects the other users of this machine, who can reach its loopback address too.

use std::net::SocketAddr;

use axum::extract::connect_info::Connected;
use axum::extract::{ConnectInfo, Request};
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum::serve::IncomingStream;
use tokio::net::TcpListener;

/// Whoever has opened a connection.
#[derive(Clone, Copy)]
pub struct Client {
    is_another_user: bool,
}

impl Connected<IncomingStream<'_, TcpListener>> for Client {
    fn connect_info(stream: IncomingStream<'_, TcpListener>) -> Self {
        Self { is_another_user: is_another_user(*stream.remote_addr()) }
    }
}

pub async fn check(
    ConnectInfo(client): ConnectInfo<Client>,
    request: Request,
    next: Next,
) -> Response {
    if client.is_another_user {
        let why = "This server is another user's. With `--any-user` it would answer you too.";
        return (StatusCode::FORBIDDEN, why).into_response();
    }
    next.run(request).await
}

/// Linux lists each socket with its owner. Root can read the files anyway, and a client that is not
/// listed is outside a virtual machine, as the browser is under WSL.
#[cfg(target_os = "linux")]
fn is_another_user(client: SocketAddr) -> bool {
    use procfs::net::{tcp, tcp6};

    let allowed = [0, rustix::process::geteuid().as_raw()];
    let mut sockets = [tcp(), tcp6()].into_iter().flatten().flatten();
    sockets.any(|socket| {
        let address = socket.local_address;
        (address.ip().to_canonical(), address.port()) == (client.ip(), client.port())
            && !allowed.contains(&socket.uid)
    })
}

#[cfg(not(target_os = "linux"))]
fn is_another_user(_client: SocketAddr) -> bool {
    false
}
