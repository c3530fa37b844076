//! A damaged seat costs only itself.

use data_encoding::BASE64;

use crate::{log::Log, shop::*};

type Damage = fn(&mut Value);

const DAMAGES: [Damage; 5] = [
    |seat| seat["version"]["N"] = "0".into(),
    |seat| seat["version"] = json!({"S": "2"}),
    |seat| seat["mask"]["B"] = "AAAA".into(),
    |seat| seat["mask"]["B"] = BASE64.encode(&1_u128.to_be_bytes()).into(),
    |seat| drop(seat.as_object_mut().unwrap().remove("v")),
];

#[tokio::test(start_paused = true)]
async fn the_other_seats_sell_and_the_damaged_one_is_named_until_it_is_mended() {
    for damage in DAMAGES {
        let (log, _logging) = Log::start();
        let shop = Shop::selling(goods(3, NONE)).await;
        ok(shop
            .act("ann", &shop.win("ann", json!({})).await, "cancel", json!({}))
            .await);
        let sound = shop.items("seats#", "").remove(0);
        shop.change("seats#", "", damage);

        shop.win("bo", json!({})).await;
        shop.win("cy", json!({})).await;
        assert_eq!(shop.buy("di", json!({})).await.outcome(), "internal");
        assert!(
            log.text()
                .contains(&format!("seats#s#standard#0 / {}", text(&sound["sk"]["S"])))
        );
        assert_eq!(shop.audit().await["ok"], false);

        shop.put(&sound);
        shop.win("di", json!({})).await;
        shop.assert_sound().await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_seat_whose_mask_was_cleared_is_not_sold_twice() {
    let shop = Shop::selling(goods(1, NONE)).await;
    shop.win("ann", json!({})).await;
    shop.change("seats#", "", |seat| seat["mask"]["B"] = BASE64.encode(&[0; 16]).into());
    assert_eq!(shop.buy("bo", json!({})).await.outcome(), "internal");
}

#[tokio::test(start_paused = true)]
async fn releasing_a_seat_that_has_lost_its_owner_fails_for_good_and_spares_the_others() {
    let (log, _logging) = Log::start();
    let shop = Shop::selling(goods(2, NONE)).await;
    let lost = shop.win("ann", json!({})).await;
    shop.delete("seats#", "");
    let cancel = format!("POST /v1/reservations/{}/cancel", text(&lost["id"]));
    assert_eq!(shop.ask("ann", &cancel, NONE).await.outcome(), "internal");
    assert!(log.text().contains("does not name its owner"));

    let other = shop.win("bo", json!({})).await;
    shop.sweep_after(1800).await;
    assert_eq!(shop.read(&other).await["state"], "expired");
}
