//! Metrics in CloudWatch's embedded format: a line on standard output, with no call to wait for.

use std::io::Write;

use berth_domain::Timestamp;
use berth_engine::{Clock, Metric, Metrics};
use serde_json::{Value, json};

pub(crate) fn for_stack(stack: String, clock: Clock) -> Metrics {
    Metrics::new(move |metric| {
        // A metric that cannot be written is not worth failing a sale for.
        let _ = std::io::stdout().write_all(format!("{}\n", line(metric, &stack, clock.now())).as_bytes());
    })
}

pub fn line(metric: Metric, stack: &str, now: Timestamp) -> Value {
    let (name, value, unit) = match metric {
        Metric::Win => ("Wins", 1, "Count"),
        Metric::Refusal(_) => ("Refusals", 1, "Count"),
        Metric::LostRaces(count) => ("LostRaces", count.into(), "Count"),
        Metric::OrderDelayMillis(millis) => ("OrderDelay", millis.max(0), "Milliseconds"),
        Metric::EventDelayMillis(millis) => ("EventDelay", millis.max(0), "Milliseconds"),
        Metric::WebhooksFailing(count) => ("WebhooksFailing", count as i64, "Count"),
        Metric::EventsGivenUp(count) => ("EventsGivenUp", count as i64, "Count"),
        Metric::RefundsDue(count) => ("RefundsDue", count as i64, "Count"),
        Metric::CheckoutRefused => ("CheckoutsRefused", 1, "Count"),
        Metric::CheckoutThrottled => ("CheckoutsThrottled", 1, "Count"),
        Metric::RefundRefused => ("RefundsRefused", 1, "Count"),
        Metric::Fault => ("Faults", 1, "Count"),
    };
    let mut line = json!({"Stack": stack, name: value});
    let mut dimensions = vec!["Stack"];
    if let Metric::Refusal(cause) = metric {
        line["Cause"] = cause.into();
        dimensions.push("Cause");
    }
    let metrics = json!({"Namespace": "Berth", "Dimensions": [dimensions], "Metrics": [{"Name": name, "Unit": unit}]});
    line["_aws"] = json!({"Timestamp": now.millis(), "CloudWatchMetrics": [metrics]});
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_is_counted_by_its_cause() {
        let metrics = json!({
            "Namespace": "Berth", "Dimensions": [["Stack", "Cause"]], "Metrics": [{"Name": "Refusals", "Unit": "Count"}],
        });
        assert_eq!(
            line(Metric::Refusal("sold_out"), "shop", Timestamp::from_millis(5)),
            json!({"_aws": {"Timestamp": 5, "CloudWatchMetrics": [metrics]}, "Stack": "shop", "Cause": "sold_out", "Refusals": 1}),
        );
    }
}
