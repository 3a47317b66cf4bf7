//! Serves the site's own files, and nothing else, to this machine.

use std::fs::File;
use std::path::Path;

use anyhow::{Result, anyhow};
use tiny_http::{Header, Response, ResponseBox, Server};

use crate::{FILES, print_line};

pub fn run(site: &Path, port: u16) -> Result<()> {
    let server = Server::http(("127.0.0.1", port))
        .map_err(|error| anyhow!("port {port}: {error}; try another --port"))?;
    print_line(&format!("serving {} at http://{}/", site.display(), server.server_addr()));
    for request in server.incoming_requests() {
        let response = file(site, request.url());
        let response = response
            .unwrap_or_else(|| Response::from_string("not found").with_status_code(404).boxed());
        // A browser that has gone away needs no answer.
        let _ = request.respond(response);
    }
    Ok(())
}

fn file(site: &Path, url: &str) -> Option<ResponseBox> {
    let asked = url.split('?').next()?.strip_prefix('/')?;
    let (name, media_type) = FILES
        .into_iter()
        .find(|(name, _)| *name == if asked.is_empty() { "index.html" } else { asked })?;
    let response = Response::from_file(File::open(site.join(name)).ok()?)
        .with_header(Header::from_bytes("Content-Type", media_type).ok()?)
        .with_header(Header::from_bytes("Cache-Control", "no-cache").ok()?);
    Some(response.boxed())
}
