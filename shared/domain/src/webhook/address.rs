//! Where Berth may post to. The rule is held against a URL when it is given, and against the addresses that its name
//! resolves to each time that a connection is made.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use ipnet::{Ipv4Net, Ipv6Net};
use url::{Host, Url};

use crate::{Invalid, text};

const fn v4([a, b, c]: [u8; 3], prefix: u8) -> Ipv4Net {
    Ipv4Net::new_assert(Ipv4Addr::new(a, b, c, 0), prefix)
}

const fn v6([a, b]: [u16; 2], prefix: u8) -> Ipv6Net {
    Ipv6Net::new_assert(Ipv6Addr::new(a, b, 0, 0, 0, 0, 0, 0), prefix)
}

/// IANA's special-purpose ranges that are not reachable from everywhere, with multicast and what is reserved.
const SPECIAL_V4: [Ipv4Net; 14] = [
    v4([0, 0, 0], 8),
    v4([10, 0, 0], 8),
    v4([100, 64, 0], 10),
    v4([127, 0, 0], 8),
    v4([169, 254, 0], 16),
    v4([172, 16, 0], 12),
    v4([192, 0, 0], 24),
    v4([192, 0, 2], 24),
    v4([192, 88, 99], 24),
    v4([192, 168, 0], 16),
    v4([198, 18, 0], 15),
    v4([198, 51, 100], 24),
    v4([203, 0, 113], 24),
    v4([224, 0, 0], 3),
];
const UNICAST_V6: Ipv6Net = v6([0x2000, 0], 3);
/// Within that: protocol assignments with Teredo, documentation, and 6to4, which wraps any IPv4 address.
const SPECIAL_V6: [Ipv6Net; 4] = [
    v6([0x2001, 0], 23),
    v6([0x2001, 0xdb8], 32),
    v6([0x2002, 0], 16),
    v6([0x3fff, 0], 20),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// A deployed stack's.
    Public,
    PublicAndLoopback,
}

fn is_public(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => !SPECIAL_V4.iter().any(|range| range.contains(&address)),
        IpAddr::V6(address) => {
            UNICAST_V6.contains(&address) && !SPECIAL_V6.iter().any(|range| range.contains(&address))
        }
    }
}

impl Reach {
    fn allows(self, address: IpAddr) -> bool {
        is_public(address) || (self == Self::PublicAndLoopback && address.is_loopback())
    }

    /// Passes if a name leads to allowed addresses alone.
    pub fn check_resolved(self, addresses: &[IpAddr]) -> Result<(), &'static str> {
        if addresses.iter().all(|address| self.allows(*address)) {
            Ok(())
        } else {
            Err("its name leads to an address that is not public")
        }
    }

    /// The URL as a client reads it, so that another spelling of an address is that address.
    pub fn check_url(self, text: &str) -> Result<Url, Invalid> {
        text::check("url", text, 2000)?;
        let url = Url::parse(text).map_err(|error| Invalid::new("url", format_args!("is no URL: {error}")))?;
        let is_anonymous = url.username().is_empty() && url.password().is_none();
        Invalid::unless(is_anonymous, "url", "must not hold a user name or password")?;

        let address = match url.host() {
            Some(Host::Ipv4(address)) => Some(address.into()),
            Some(Host::Ipv6(address)) => Some(address.into()),
            Some(Host::Domain(name)) if is_localhost(name) => Some(IpAddr::from(Ipv4Addr::LOCALHOST)),
            Some(Host::Domain(_)) | None => None,
        };
        let is_allowed = address.is_none_or(|address| self.allows(address));
        Invalid::unless(is_allowed, "url", "must be a public address")?;

        let is_loopback = address.is_some_and(|address| address.is_loopback());
        let is_secure = url.scheme() == "https" || (url.scheme() == "http" && is_loopback);
        Invalid::unless(is_secure, "url", "must start with https://").map(|()| url)
    }
}

fn is_localhost(name: &str) -> bool {
    name.trim_end_matches('.').rsplit('.').next() == Some("localhost")
}

#[cfg(test)]
mod tests {
    use super::*;

    const PRIVATE: [&str; 14] = [
        "0.0.0.0",
        "10.1.2.3",
        "100.64.0.1",
        "169.254.169.254",
        "172.31.255.255",
        "192.168.0.1",
        "255.255.255.255",
        "[::]",
        "[::ffff:10.0.0.1]",
        "[64:ff9b::a00:1]",
        "[2002:a00:1::]",
        "[fd00:ec2::254]",
        "[fe80::1]",
        "[ff02::1]",
    ];

    fn address(host: &str) -> IpAddr {
        host.trim_matches(['[', ']']).parse().unwrap()
    }

    #[test]
    fn a_private_address_is_refused_in_a_url_and_behind_a_name() {
        for reach in [Reach::Public, Reach::PublicAndLoopback] {
            for host in PRIVATE {
                assert!(reach.check_url(&format!("https://{host}/")).is_err(), "{host}");
                assert!(
                    reach
                        .check_resolved(&[address("93.184.215.14"), address(host)])
                        .is_err(),
                    "{host}"
                );
            }
        }
    }

    #[test]
    fn loopback_in_any_spelling_is_for_development_alone() {
        for host in [
            "127.0.0.1",
            "127.1",
            "2130706433",
            "0x7f.0.0.1",
            "[::1]",
            "LOCALHOST.",
            "shop.localhost",
        ] {
            assert!(Reach::Public.check_url(&format!("https://{host}/")).is_err(), "{host}");
            assert!(
                Reach::PublicAndLoopback
                    .check_url(&format!("http://{host}:8080/"))
                    .is_ok(),
                "{host}"
            );
        }
        assert!(Reach::Public.check_resolved(&[address("127.0.0.1")]).is_err());
    }

    #[test]
    fn a_public_receiver_needs_https_and_no_password() {
        for host in ["shop.example", "172.32.0.1", "[2606:4700::1]"] {
            assert!(
                Reach::Public.check_url(&format!("https://{host}/hook?a=1")).is_ok(),
                "{host}"
            );
            for start in ["http://", "ftp://", "https://ann:pw@", ""] {
                assert!(
                    Reach::PublicAndLoopback.check_url(&format!("{start}{host}/")).is_err(),
                    "{start}{host}"
                );
            }
        }
        assert!(
            Reach::Public
                .check_resolved(&[address("172.32.0.1"), address("2606:4700::1")])
                .is_ok()
        );
    }
}
