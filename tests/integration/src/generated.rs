//! The files that are made from the code: the OpenAPI document, the manifest that SAM and CDK follow, and SAM's
//! routes. Each test fails while its file is out of date, and rewrites it if `BERTH_BLESS` is set.

use std::{collections::BTreeMap, fs, path::PathBuf};

use berth_local::api;
use berth_runtime::Function;
use berth_web::{Access, Route};

use crate::shop::*;

/// In `infra/sam/routes.yaml`, everything after this line is generated.
const MARK: &str = "  # Generated from the handlers by `BERTH_BLESS=1 cargo test --workspace`.\n";

/// A route's logical id is its name, but for these. A new id would replace the route in a deployed stack.
const LOGICAL_IDS: [(&str, &str); 20] = [
    ("GetChallenge", "Challenge"),
    ("GetHealth", "Health"),
    ("GetOpenApi", "OpenApi"),
    ("GetSale", "ShowSale"),
    ("GetAvailability", "Availability"),
    ("ListSeats", "Seats"),
    ("ListJourneys", "Journeys"),
    ("ListStations", "Stations"),
    ("GetReservation", "ShowReservation"),
    ("ReportPayment", "AdminRecordPayment"),
    ("RefundAsOperator", "AdminRefund"),
    ("ListRefunds", "AdminListRefunds"),
    ("SettleRefund", "AdminSettleRefund"),
    ("DefineSale", "AdminDefineSale"),
    ("ChangeSale", "AdminChangeSale"),
    ("ListOrders", "AdminOrders"),
    ("ListSeatOwners", "AdminSeats"),
    ("ListEvidence", "AdminEvidence"),
    ("AuditSale", "AdminAudit"),
    ("InspectReservation", "AdminShowReservation"),
];

fn path(file: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../..").join(file)
}

fn assert_current(file: &str, text: &str) {
    if fs::read_to_string(path(file)).unwrap() != text {
        assert!(
            std::env::var_os("BERTH_BLESS").is_some(),
            "{file} is out of date: run the tests with BERTH_BLESS=1"
        );
        fs::write(path(file), text).unwrap();
    }
}

#[test]
fn the_openapi_document() {
    let document = api::document();
    assert_current("docs/openapi.json", &format!("{document:#}\n"));
    assert_current("functions/query/src/openapi.json", &format!("{document}\n"));
    for reference in document.to_string().split("\"$ref\":\"#").skip(1) {
        let pointer = reference.split('"').next().unwrap();
        assert!(document.pointer(pointer).is_some(), "{pointer} leads nowhere");
    }
}

fn table() -> Value {
    let table = berth_store::table_schema("berth").unwrap().build().unwrap();
    let key = |name: &str| {
        let defined = table
            .attribute_definitions()
            .iter()
            .find(|attribute| attribute.attribute_name() == name);
        json!({"name": name, "type": defined.unwrap().attribute_type().as_str()})
    };
    let index = &table.global_secondary_indexes()[0];
    json!({
        "partition_key": key(table.key_schema()[0].attribute_name()),
        "sort_key": key(table.key_schema()[1].attribute_name()),
        "ttl_attribute": berth_store::TTL_ATTRIBUTE,
        "index": {
            "name": index.index_name(),
            "partition_key": key(index.key_schema()[0].attribute_name()),
            "sort_key": key(index.key_schema()[1].attribute_name()),
            "projected": index.projection().unwrap().non_key_attributes(),
        },
    })
}

#[test]
fn the_manifest() {
    let functions: BTreeMap<_, _> = Function::ALL
        .map(|function| (function.spec().name, function.spec()))
        .into();
    let route =
        |route: &Route| json!({"key": route.key(), "function": route.function.spec().name, "access": route.access});
    let routes: Value = api::routes().iter().map(route).collect();
    let manifest = json!({"table": table(), "functions": functions, "routes": routes});
    assert_current("infra/manifest.json", &format!("{manifest:#}\n"));
}

fn sam_integration(function: Function) -> String {
    format!(
        r#"
  {function:?}:
    Type: AWS::ApiGatewayV2::Integration
    Properties:
      {{ApiId: !Ref Api, IntegrationType: AWS_PROXY, IntegrationUri: !Ref {function:?}Arn, PayloadFormatVersion: "2.0"}}
  {function:?}Permission:
    Type: AWS::Lambda::Permission
    Properties:
      FunctionName: !Ref {function:?}Arn
      Action: lambda:InvokeFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${{AWS::Partition}}:execute-api:${{AWS::Region}}:${{AWS::AccountId}}:${{Api}}/*/*/*
"#
    )
}

fn sam_route(route: &Route) -> String {
    let id = LOGICAL_IDS
        .iter()
        .find(|(name, _)| *name == route.name)
        .map_or(route.name.as_str(), |(_, id)| id);
    let authorization = match route.access {
        Access::Public => "AuthorizationType: NONE",
        _ => "AuthorizationType: JWT\n      AuthorizerId: !Ref Authorizer",
    };
    format!(
        "  {id}Route:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: {key}
      ApiId: !Ref Api
      Target: !Sub integrations/${{{function:?}}}
      {authorization}
",
        key = route.key(),
        function = route.function,
    )
}

#[test]
fn sams_routes() {
    let stored = fs::read_to_string(path("infra/sam/routes.yaml")).unwrap();
    let (written_by_hand, _) = stored.split_once(MARK).unwrap();
    let mut text = format!("{written_by_hand}{MARK}");
    for routes in api::routes().chunk_by(|one, other| one.function == other.function) {
        text += &sam_integration(routes[0].function);
        text.extend(routes.iter().map(sam_route));
    }
    assert_current("infra/sam/routes.yaml", &text);
}
