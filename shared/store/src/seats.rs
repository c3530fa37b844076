//! Seat items. They are packed, because a block of them is read for every sale.

use berth_domain::{Block, Mask, Owner, ReservationId, Seat, SeatId, Span, sale::Stock};
use futures_util::{StreamExt, TryStreamExt, stream};

use crate::{
    Error, FAN_OUT, Result, Store, keys,
    table::{Item, Write, Written, binary, number},
};

/// A reservation's id, then its first and last stop.
const OWNER_BYTES: usize = ReservationId::BYTES + 2;

fn pack(owner: &Owner) -> Vec<u8> {
    let (from, to) = owner.span.into();
    [&owner.reservation.bytes()[..], &[from, to]].concat()
}

fn unpack(packed: &[u8]) -> Option<Owner> {
    let (id, &[from, to]) = packed.split_first_chunk()? else {
        return None;
    };
    Some(Owner {
        reservation: ReservationId::from_bytes(*id),
        span: Span::new(from.into(), to.into())?,
    })
}

/// The write that decides a race: it holds only on the version and the mask that were read.
pub(crate) fn replace(id: &SeatId, read: &Seat, next: &Seat) -> Write {
    let mut item = Item::new(&keys::seat(id))
        .with("version", number(next.version))
        .with("mask", binary(next.mask.0.to_be_bytes()))
        .with("owners", binary(next.owners.iter().flat_map(pack).collect::<Vec<u8>>()));
    if next.cleared > 0 {
        item = item.with("cleared", number(next.cleared)).needing(3);
    }
    let mut write = Write::replace(item, "version", read.version);
    // Clearing leaves the version alone, and must not be undone by whoever read the seat before it.
    if read.cleared < read.releases() {
        write = write.only_if("attribute_not_exists(#cleared) OR #cleared = :cleared");
        write = write.value(":cleared", number(read.cleared));
    }
    match read.version {
        0 => write,
        _ => write
            .only_if("#mask = :mask")
            .value(":mask", binary(read.mask.0.to_be_bytes())),
    }
}

/// Whatever the item says, for an audit to judge.
pub(crate) fn as_stored(item: &Item) -> Result<Seat> {
    let mask = item
        .binary("mask")?
        .try_into()
        .map_err(|_| item.damaged("mask", "is not 128 bits"))?;
    let owners: Option<Vec<Owner>> = item.binary("owners")?.chunks(OWNER_BYTES).map(unpack).collect();
    Ok(Seat {
        version: item.counter("version")?,
        mask: Mask(u128::from_be_bytes(mask)),
        cleared: if item.has("cleared") {
            item.counter("cleared")?
        } else {
            0
        },
        owners: owners.ok_or_else(|| item.damaged("owners", "is malformed"))?,
    })
}

/// A seat that contradicts itself could be sold twice, so it counts as damaged.
pub(crate) fn sound(item: &Item) -> Result<Seat> {
    let seat = as_stored(item)?;
    match seat.flaw() {
        Some(flaw) => Err(Error::Damaged(format!("item {}: {flaw}", item.key()))),
        None => Ok(seat),
    }
}

impl Store {
    /// Reads a seat alone. Unlike a block's read, this never shows half of a transaction.
    pub async fn seat(&self, id: &SeatId) -> Result<Seat> {
        Ok(self
            .get(&keys::seat(id))
            .await?
            .as_ref()
            .map(sound)
            .transpose()?
            .unwrap_or_default())
    }

    /// Puts pooled seats back on sale. False if one of them has changed since it was read.
    pub async fn clear_seats(&self, seats: &[(SeatId, Seat)]) -> Result<bool> {
        let clear = |(id, read): &(SeatId, Seat)| {
            let cleared = Seat {
                cleared: read.releases(),
                ..read.clone()
            };
            self.write(replace(id, read, &cleared))
        };
        let writes: Vec<_> = seats.iter().map(clear).collect();
        let written: Vec<Written> = stream::iter(writes).buffer_unordered(FAN_OUT).try_collect().await?;
        Ok(written.iter().all(Written::is_done))
    }

    /// The key of a seat's item, for a message about it.
    pub fn seat_item(id: &SeatId) -> String {
        keys::seat(id).to_string()
    }

    pub async fn blocks(&self, stock: Stock<'_>, numbers: &[u32]) -> Result<Vec<Block>> {
        self.blocks_through(stock, numbers, sound).await
    }

    pub(crate) async fn blocks_through(&self, stock: Stock<'_>, numbers: &[u32], decode: Decode) -> Result<Vec<Block>> {
        let reads: Vec<_> = numbers
            .iter()
            .map(|number| self.block(stock, *number, decode))
            .collect();
        stream::iter(reads).buffered(FAN_OUT).try_collect().await
    }

    async fn block(&self, stock: Stock<'_>, number: u32, decode: Decode) -> Result<Block> {
        let indexes = stock.plan.seats_of(number);
        let seats = vec![Seat::default(); indexes.len()];
        let mut block = Block {
            number,
            first: indexes.start,
            seats,
            damage: Default::default(),
        };

        for (key, item) in self.query_all(&keys::block_partition(stock, number)).await? {
            let index = key
                .sk
                .parse()
                .ok()
                .filter(|index| indexes.contains(index) && keys::seat_name(*index) == key.sk);
            let seat = item.and_then(|item| match index {
                Some(_) => decode(&item),
                None => Err(item.damaged("sk", "is no seat of this block")),
            });
            let seat = match seat {
                Err(Error::Damaged(why)) => {
                    block.damage.insert(key.to_string(), why);
                    Seat::FULL
                }
                seat => seat?,
            };
            if let Some(index) = index {
                block.seats[(index - block.first) as usize] = seat;
            }
        }
        Ok(block)
    }
}

type Decode = fn(&Item) -> Result<Seat>;
