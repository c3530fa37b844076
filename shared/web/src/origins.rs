//! The sites to which a buyer may be sent back from a checkout.

use berth_domain::Invalid;
use url::{Origin, Url};

const MAX_URL_BYTES: usize = 2000;

#[derive(Debug, Clone, Default)]
pub struct Origins(Vec<Origin>);

impl Origins {
    /// The origins of these addresses. Anything that is no web address, such as `*`, allows nothing.
    pub fn of<'a>(addresses: impl IntoIterator<Item = &'a str>) -> Self {
        let urls = addresses
            .into_iter()
            .filter_map(|address| Url::parse(address.trim()).ok());
        Self(urls.filter(is_plain_web_address).map(|url| url.origin()).collect())
    }

    /// The URL as a browser would read it, if it leads to one of the origins.
    pub fn check(&self, field: &str, text: &str) -> Result<String, Invalid> {
        let url = Url::parse(text).ok().filter(is_plain_web_address);
        let url = url.ok_or_else(|| Invalid::new(field, "must be an http or https URL without a user name"))?;
        Invalid::unless(
            url.as_str().len() <= MAX_URL_BYTES,
            field,
            format_args!("must be at most {MAX_URL_BYTES} bytes"),
        )?;
        let origin = url.origin().ascii_serialization();
        Invalid::unless(
            self.0.contains(&url.origin()),
            field,
            format_args!("is on {origin}, which is not one of the stack's allowed origins"),
        )?;
        Ok(url.into())
    }
}

fn is_plain_web_address(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https") && url.username().is_empty() && url.password().is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_very_origin_is_allowed() {
        let origins = Origins::of(["*", "https://shop.example/#/thanks"]);
        assert_eq!(
            origins.check("url", "HTTPS://Shop.example:443/a b?c").unwrap(),
            "https://shop.example/a%20b?c"
        );
        for url in [
            "http://shop.example/",
            "https://shop.example:8443/",
            "https://shop.example.other.example/",
            "https://shop.example@other.example/",
            "https://other.example\\@shop.example/",
            "blob:https://shop.example/1",
            "javascript:void(0)",
            "//shop.example/",
        ] {
            assert_eq!(origins.check("url", url).unwrap_err().field, "url", "{url}");
        }
    }
}
