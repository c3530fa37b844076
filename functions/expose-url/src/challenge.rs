//! ALTCHA proof of work. A challenge is signed with a key made for its buyer and sale, so one that
//! was solved for anyone else does not verify, and nothing has to be stored.

use altcha::{CreateChallengeOptions, Payload, VerifySolutionOptions};
use berth_domain::{BuyerId, Refusal, Sale, Secret, Timestamp, door::PASS_SECONDS};
use berth_web::{Problem, views::ChallengeView};
use data_encoding::{BASE64, HEXLOWER};

fn signing_key(key: &Secret, buyer: &BuyerId, sale: &Sale) -> String {
    HEXLOWER.encode(&key.hash("challenge", &[buyer.as_str().as_bytes(), sale.id().as_str().as_bytes()]))
}

pub(crate) fn create(key: &Secret, buyer: &BuyerId, sale: &Sale, now: Timestamp) -> Result<ChallengeView, Problem> {
    let challenge = altcha::create_challenge(CreateChallengeOptions {
        algorithm: "PBKDF2/SHA-256".to_owned(),
        cost: sale.settings.challenge_difficulty,
        data: Some([("sale".to_owned(), sale.id().as_str().into())].into()),
        expires_at: Some(now.plus_seconds(PASS_SECONDS).seconds()),
        hmac_signature_secret: Some(signing_key(key, buyer, sale)),
        ..CreateChallengeOptions::default()
    });
    let challenge = challenge.map_err(Problem::internal)?;
    let parameters = serde_json::to_value(challenge.parameters).map_err(Problem::internal)?;
    Ok(ChallengeView {
        parameters,
        signature: challenge.signature.unwrap_or_default(),
    })
}

pub(crate) fn verify(
    key: &Secret,
    buyer: &BuyerId,
    sale: &Sale,
    payload: Option<&str>,
    now: Timestamp,
) -> Result<(), Refusal> {
    let payload = payload.ok_or(Refusal::ChallengeFailed("this sale needs a solved challenge"))?;
    let Payload { challenge, solution } = (BASE64.decode(payload.as_bytes()).ok())
        .and_then(|json| serde_json::from_slice(&json).ok())
        .ok_or(Refusal::ChallengeFailed("this is not an ALTCHA payload"))?;

    if challenge
        .parameters
        .expires_at
        .is_none_or(|expires_at| expires_at <= now.seconds())
    {
        return Err(Refusal::ChallengeFailed("the challenge has expired; get another"));
    }
    if challenge.parameters.cost < sale.settings.challenge_difficulty {
        return Err(Refusal::ChallengeFailed(
            "the challenge has been made harder; get another",
        ));
    }
    // The signature is checked first, so only a cost that this server chose is ever computed.
    match altcha::verify_solution(VerifySolutionOptions::new(
        &challenge,
        &solution,
        signing_key(key, buyer, sale),
    )) {
        Ok(result) if result.verified => Ok(()),
        _ => Err(Refusal::ChallengeFailed(
            "this is no solution to a challenge for this buyer and sale",
        )),
    }
}
