//! Berth's storefront and console, embedded so that `berth dev` serves them with nothing else installed.
//!
//! The files are those of `public/`, which a deploy uploads as they are. They are built from `web/`.

/// The policy to send with every page. A deploy adds its identity provider's origins to `connect-src`.
/// A sale's picture may be on any https host.
pub const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self' https:; connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'";

/// URL paths and their contents, sorted by path.
static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// A file of the site, with the headers to serve it under.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Asset {
    pub content_type: &'static str,
    pub cache_control: &'static str,
    pub body: &'static [u8],
}

/// The file for a request's path, without its query: `/` is the storefront and `/console` the console.
pub fn asset(path: &str) -> Option<Asset> {
    let path = match path {
        "/" => "/index.html",
        "/console" => "/console.html",
        other => other,
    };
    let found = FILES.binary_search_by_key(&path, |(name, _)| name).ok()?;
    Some(Asset {
        content_type: content_type(path),
        cache_control: cache_control(path),
        body: FILES[found].1,
    })
}

fn content_type(path: &str) -> &'static str {
    match path.rsplit_once('.').map(|(_, extension)| extension) {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        Some("txt" | "ts") => "text/plain; charset=utf-8",
        _ => "application/octet-stream",
    }
}

/// A name under `/assets` holds a hash of the file's content, so what it names never changes.
fn cache_control(path: &str) -> &'static str {
    if path.starts_with("/assets/") {
        "public, max-age=31536000, immutable"
    } else {
        "no-cache"
    }
}

#[cfg(test)]
mod tests {
    use super::{FILES, asset};

    #[test]
    fn the_pages_answer_at_their_short_paths_and_are_always_revalidated() {
        for (short, file) in [("/", "/index.html"), ("/console", "/console.html")] {
            let page = asset(short).unwrap();
            assert_eq!(Some(page), asset(file));
            assert_eq!(
                (page.content_type, page.cache_control),
                ("text/html; charset=utf-8", "no-cache")
            );
        }
        assert_ne!(asset("/"), asset("/console"));
    }

    #[test]
    fn what_a_page_links_to_is_there_and_cached_for_good() {
        for page in ["/", "/console"] {
            let html = str::from_utf8(asset(page).unwrap().body).unwrap();
            let links: Vec<_> = html.split('"').filter(|value| value.starts_with("/assets/")).collect();
            assert!(links.len() >= 2, "{page} has a script and a style sheet");
            for link in links {
                assert!(
                    asset(link).is_some_and(|found| found.cache_control.ends_with("immutable")),
                    "{link}"
                );
            }
        }
    }

    #[test]
    fn every_file_has_a_known_type() {
        for (path, _) in FILES {
            assert_ne!(asset(path).unwrap().content_type, "application/octet-stream", "{path}");
        }
    }

    #[test]
    fn nothing_else_is_served() {
        for path in [
            "",
            "/assets",
            "/assets/",
            "/../Cargo.toml",
            "/config.json",
            "index.html",
        ] {
            assert_eq!(asset(path), None, "{path}");
        }
    }
}
