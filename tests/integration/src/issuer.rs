//! The query function's own check of tokens, against a provider on loopback.

use std::{
    convert::Infallible,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use aws_lc_rs::{
    rand::SystemRandom,
    rsa::{KeyPair, KeySize},
    signature::{KeyPair as _, RSA_PKCS1_SHA256},
};
use berth_query::{Issuer, TokenCheck};
use berth_sim::{START, sales::with};
use data_encoding::BASE64URL_NOPAD;
use hyper::{body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::TokioIo;
use serde_json::{Value, json};

/// Where a 2048-bit modulus lies in a public key's DER.
const MODULUS: std::ops::Range<usize> = 9..265;

fn token(key: &KeyPair, header: &Value, claims: &Value) -> String {
    let signed = [header, claims]
        .map(|part| BASE64URL_NOPAD.encode(part.to_string().as_bytes()))
        .join(".");
    let mut signature = vec![0; key.public_modulus_len()];
    key.sign(
        &RSA_PKCS1_SHA256,
        &SystemRandom::new(),
        signed.as_bytes(),
        &mut signature,
    )
    .unwrap();
    format!("{signed}.{}", BASE64URL_NOPAD.encode(&signature))
}

/// Its URL, and how many requests it has had.
async fn provider(key: &KeyPair) -> (String, Arc<AtomicUsize>) {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let modulus = BASE64URL_NOPAD.encode(&key.public_key().as_ref()[MODULUS]);
    let keys = json!({"keys": [{"kty": "later"}, {"kty": "RSA", "kid": "k", "n": modulus, "e": "AQAB"}]});
    let discovery = json!({"jwks_uri": format!("{url}/keys")});

    let requests = Arc::new(AtomicUsize::new(0));
    let counter = requests.clone();
    let answer = move |request: http::Request<Incoming>| {
        counter.fetch_add(1, Ordering::Relaxed);
        let body = if request.uri().path() == "/keys" {
            &keys
        } else {
            &discovery
        };
        std::future::ready(Ok::<_, Infallible>(http::Response::new(body.to_string())))
    };
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service_fn(answer.clone())));
        }
    });
    (url, requests)
}

#[tokio::test]
async fn a_token_counts_only_as_the_gateway_would_let_it() {
    let [key, other_key] = [(); 2].map(|()| KeyPair::generate(KeySize::Rsa2048).unwrap());
    let (url, requests) = provider(&key).await;
    let issuer = Issuer::new(url.clone(), vec!["site".to_owned()]);
    let header = json!({"alg": "RS256", "kid": "k"});
    let claims = json!({"iss": url, "sub": "ann", "client_id": "site", "exp": START.seconds() + 60});
    let subject = async |token: String, now| issuer.subject(&token, now).await.unwrap().map(|sub| sub.to_string());

    for (change, is_valid) in [
        (json!({}), true),
        (json!({"aud": ["other", "site"], "client_id": "other"}), true),
        (json!({"aud": "other"}), false),
        (json!({"client_id": "other"}), false),
        (json!({"iss": "elsewhere"}), false),
        (json!({"exp": START.seconds()}), false),
        (json!({"nbf": START.seconds() + 1}), false),
    ] {
        let found = subject(token(&key, &header, &with(claims.clone(), &change)), START).await;
        assert_eq!(found.as_deref(), is_valid.then_some("ann"), "{change}");
    }
    assert_eq!(subject(token(&other_key, &header, &claims), START).await, None);
    assert_eq!(
        subject(token(&key, &json!({"alg": "HS256", "kid": "k"}), &claims), START).await,
        None
    );

    let unknown_key = token(&key, &json!({"alg": "RS256", "kid": "new"}), &claims);
    for (seconds, looks) in [(0, 1), (29, 1), (30, 2), (31, 2)] {
        assert_eq!(subject(unknown_key.clone(), START.plus_seconds(seconds)).await, None);
        assert_eq!(requests.load(Ordering::Relaxed), 2 * looks);
    }
}
