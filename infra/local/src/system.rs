//! Starts everything.

use std::{fs::File, net::SocketAddr, path::PathBuf, sync::Arc};

use anyhow::Context;
use berth_domain::{SaleId, webhook::Reach};
use berth_engine::{Clock, Dice, Metrics};
use berth_runtime::Function;
use berth_store::sdk;
use dynoxide::Database;
use tokio::task::JoinSet;

use crate::{
    Backend, Gateway, Instance, Payments, Resources, Throttle, Tokens, Wiring, data_folder, demo,
    embedded::{Dynamo, Sqs},
    pages::Pages,
    pretend::PretendPage,
    pump,
    wire::Target,
};

/// Enough to keep up with the sell function's share of the database.
const ORDER_POLLERS: usize = 3;
/// So that one long chore does not hold up the release of a hold.
const CHORE_POLLERS: usize = 3;

/// More than all webhooks have lanes, so that those that hang hold up no other.
const WEBHOOK_POLLERS: usize = 200;

pub enum Storage {
    Memory,
    Folder(PathBuf),
    /// A server with DynamoDB and SQS, such as LocalStack.
    Endpoint(String),
}

pub struct Options {
    /// 0 picks a free one.
    pub port: u16,
    pub storage: Storage,
    pub demo: bool,
    pub payments: Payments,
    pub throttle: Option<Throttle>,
    /// Serves the site from this folder instead of the built-in copy.
    pub site: Option<PathBuf>,
    /// The origins of other pages that may call the API, and that a checkout may return to.
    pub cors_origins: Vec<String>,
    pub clock: Clock,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            port: 0,
            storage: Storage::Memory,
            demo: false,
            payments: Payments::Pretend,
            throttle: None,
            site: None,
            cors_origins: Vec::new(),
            clock: Clock::system(),
        }
    }
}

/// Runs until it is stopped or dropped.
pub struct System {
    pub address: SocketAddr,
    pub demo_sales: Vec<SaleId>,
    pub wiring: Wiring,
    tasks: JoinSet<()>,
    services: Services,
}

/// DynamoDB and SQS, or what stands in for them.
struct Services {
    dynamodb: Target,
    sqs: Target,
    embedded: Option<Arc<Dynamo>>,
    _lock: Option<File>,
}

impl System {
    pub async fn start(options: Options) -> anyhow::Result<Self> {
        let port = options.port;
        let listener =
            Gateway::listen(port).with_context(|| format!("cannot listen on 127.0.0.1:{port}; try another --port"))?;
        let address = listener.local_addr()?;
        let services = Services::open(&options.storage)?;
        let wiring = services
            .wire(&options, address.port())
            .await
            .with_context(|| match &options.storage {
                Storage::Folder(folder) => format!("cannot use {}", folder.join("berth.db").display()),
                Storage::Memory | Storage::Endpoint(_) => "cannot set up the table and the queues".to_owned(),
            })?;
        let demo_sales = if options.demo {
            demo::define(&wiring.engine(), address).await?
        } else {
            Vec::new()
        };

        let mut gateway = Gateway::new(
            Backend::berth(&wiring),
            Tokens::new(&wiring.keys, wiring.clock.clone())?,
        );
        let pretend = matches!(wiring.payments, Payments::Pretend).then(|| PretendPage::new(&wiring));
        gateway.throttle = options.throttle;
        gateway.allow_origins(options.cors_origins);
        gateway.pages = Some(Pages {
            pretend,
            folder: options.site,
        });

        let mut tasks = JoinSet::new();
        let resources = &wiring.resources;
        let queues = [
            (Function::OrderWriter, &resources.orders_url, 10, ORDER_POLLERS),
            (Function::Sweeper, &resources.chores_url, 10, CHORE_POLLERS),
            (Function::Publisher, &resources.events_url, 10, 1),
            (Function::Webhooks, &resources.webhooks_url, 1, WEBHOOK_POLLERS),
        ];
        for (function, url, batch_size, at_once) in queues {
            let poller = pump::Poller {
                function,
                instance: Instance::new(function, &wiring),
                sqs: wiring.sqs.clone(),
                url: url.clone(),
                batch_size,
                at_once,
            };
            tasks.spawn(poller.poll_for_ever());
        }
        tasks.spawn(pump::tick_for_ever(wiring.engine()));
        tasks.spawn(gateway.serve(listener));
        Ok(Self {
            address,
            demo_sales,
            wiring,
            tasks,
            services,
        })
    }

    /// Afterwards a data folder's `berth.db` holds everything by itself.
    pub async fn stop(mut self) {
        self.tasks.shutdown().await;
        if let Some(database) = &self.services.embedded {
            database.close().await;
        }
    }
}

impl Services {
    fn open(storage: &Storage) -> anyhow::Result<Self> {
        match storage {
            Storage::Memory => Ok(Self::embed(Database::memory()?, None)),
            Storage::Folder(folder) => {
                let (database, lock) =
                    data_folder::open(folder).with_context(|| format!("cannot use {} for data", folder.display()))?;
                Ok(Self::embed(database, Some(lock)))
            }
            Storage::Endpoint(url) => Ok(Self {
                dynamodb: Target::Url(url.clone()),
                sqs: Target::Url(url.clone()),
                embedded: None,
                _lock: None,
            }),
        }
    }

    fn embed(database: Database, lock: Option<File>) -> Self {
        let dynamo = Arc::new(Dynamo::start(database));
        Self {
            dynamodb: Target::InProcess(dynamo.clone()),
            sqs: Target::InProcess(Arc::new(Sqs::default())),
            embedded: Some(dynamo),
            _lock: lock,
        }
    }

    async fn wire(&self, options: &Options, port: u16) -> anyhow::Result<Wiring> {
        let dynamodb = sdk::dynamodb(self.dynamodb.dynamodb());
        let sqs = sdk::sqs(self.sqs.sqs());
        let dice = Dice::system();
        let resources = Resources::create(&dynamodb, &sqs).await?;
        let keys = resources.keys(&dynamodb, &dice).await?;
        let own_origins = ["127.0.0.1", "localhost"].map(|host| format!("http://{host}:{port}"));
        Ok(Wiring {
            allowed_origins: [&own_origins[..], &options.cors_origins].concat(),
            dynamodb,
            sqs,
            resources,
            keys,
            payments: options.payments.clone(),
            courier: Arc::new(berth_courier::Http::new(Reach::PublicAndLoopback)?),
            bus: None,
            clock: options.clock.clone(),
            dice,
            metrics: Metrics::default(),
        })
    }
}
