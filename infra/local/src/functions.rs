//! The functions, wired as their `main`s wire them.

use std::sync::Arc;

use axum::Router;
use berth_admin::Admin;
use berth_engine::{Engine, outlets::Outlets};
use berth_expose_url::ExposeUrl;
use berth_payment::Payment;
use berth_query::Query;
use berth_runtime::{Function, UrlKeys};
use berth_sell::Sell;
use berth_web::Front;

use crate::{Identity, Payments, Wiring};

/// One instance of one function.
#[derive(Clone)]
pub struct Instance {
    pub engine: Engine,
    pub(crate) outlets: Outlets,
    /// Empty for a function that takes only messages.
    pub router: Router,
}

impl Instance {
    pub fn new(function: Function, wiring: &Wiring) -> Self {
        let engine = wiring.engine();
        Self {
            router: router(function, wiring, engine.clone()),
            outlets: wiring.outlets(),
            engine,
        }
    }
}

fn router(function: Function, wiring: &Wiring, engine: Engine) -> Router {
    let front = Front::new(Identity::staff(), &engine);
    let url_keys = UrlKeys::fixed(wiring.keys.url.clone());
    let hash_key = wiring.keys.hash.clone();
    match function {
        Function::ExposeUrl => berth_expose_url::routes().serve(
            &front,
            ExposeUrl {
                engine,
                url_keys,
                hash_key,
            }
            .into(),
        ),
        Function::Sell => berth_sell::routes().serve(
            &front,
            Sell {
                engine,
                url_keys,
                hash_key,
            }
            .into(),
        ),
        Function::Query => {
            let tokens = Arc::new(wiring.keys.clone());
            berth_query::routes().serve(&front, Query { engine, tokens })
        }
        Function::Payment => {
            let webhook = match &wiring.payments {
                Payments::Stripe(stripe) => Some(stripe.webhook()),
                Payments::Pretend => None,
            };
            berth_payment::routes().serve(
                &front,
                Payment {
                    engine,
                    webhook,
                    origins: wiring.origins(),
                }
                .into(),
            )
        }
        Function::Admin => {
            let uses_stripe = matches!(wiring.payments, Payments::Stripe(_));
            let admin = Admin {
                engine,
                outlets: wiring.outlets(),
                hash_key,
                uses_stripe,
            };
            berth_admin::routes().serve(&front, admin.into())
        }
        Function::OrderWriter | Function::Sweeper | Function::Publisher | Function::Webhooks => Router::new(),
    }
}
