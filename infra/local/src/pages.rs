//! Stands in for the CDN: the storefront and the console, the demo's pictures, and the pretend checkout.

use std::path::PathBuf;

use axum::response::{IntoResponse, Response};
use berth_web::{Json, Problem};
use bytes::Bytes;
use http::Uri;

use crate::{
    Call, demo,
    pretend::{self, PretendPage},
};

pub(crate) struct Pages {
    /// `None` when a real provider takes the payments.
    pub(crate) pretend: Option<PretendPage>,
    /// Served in place of the built-in site, for working on it.
    pub(crate) folder: Option<PathBuf>,
}

impl Pages {
    pub(crate) async fn answer(&self, call: &Call, uri: &Uri) -> Result<Response, Problem> {
        let path = uri.path();
        let languages = call.headers.get("accept-language").map_or("", String::as_str);
        match (call.method.as_str(), path.strip_prefix(pretend::PATH), &self.pretend) {
            ("GET", Some(session), Some(page)) => page.show(session, uri, languages).await,
            ("POST", Some(session), Some(page)) => page.pay(session, uri).await,
            ("GET" | "HEAD", ..) if path == "/config.json" => {
                Ok(Json(serde_json::json!({"auth": "dev"})).into_response())
            }
            ("GET" | "HEAD", ..) => self.file(path).ok_or_else(Problem::no_route),
            _ => Err(Problem::no_route()),
        }
    }

    fn file(&self, path: &str) -> Option<Response> {
        let (content_type, cache_control, body) = match (demo::picture(path), &self.folder) {
            (Some(picture), _) => ("image/svg+xml", "no-cache", picture.into()),
            (None, Some(folder)) => {
                from_disk(folder, path).map(|(content_type, body)| (content_type, "no-cache", body))?
            }
            (None, None) => {
                berth_site::asset(path).map(|asset| (asset.content_type, asset.cache_control, asset.body.into()))?
            }
        };
        let headers = [
            ("content-type", content_type),
            ("cache-control", cache_control),
            ("content-security-policy", berth_site::CONTENT_SECURITY_POLICY),
            ("x-content-type-options", "nosniff"),
            ("referrer-policy", "same-origin"),
        ];
        Some((headers, body).into_response())
    }
}

fn from_disk(folder: &std::path::Path, path: &str) -> Option<(&'static str, Bytes)> {
    let name = match path {
        "/" => "index.html",
        "/console" => "console.html",
        path => path.strip_prefix('/')?,
    };
    let plain = |part: &str| {
        !part.is_empty()
            && !part.starts_with('.')
            && part.bytes().all(|c| c.is_ascii_alphanumeric() || b"._-".contains(&c))
    };
    let content_type = match name.rsplit_once('.').filter(|_| name.split('/').all(plain))?.1 {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "svg" => "image/svg+xml",
        "txt" | "ts" => "text/plain; charset=utf-8",
        _ => "application/octet-stream",
    };
    Some((content_type, std::fs::read(folder.join(name)).ok()?.into()))
}
