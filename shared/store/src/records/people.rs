//! The records of the people in a reservation.

use berth_domain::{
    contact::{Address, Contact},
    passenger::{Document, Passenger},
};

use super::record;

record! {
    pub(super) struct PassengerRecord for Passenger {
        always {
            name: String,
        }
        since 1 {
            document: Option<DocumentRecord>,
        }
    }
}

record! {
    struct DocumentRecord for Document {
        always {
            hash: String,
            tail: String,
        }
        since 3 {
            typed_hash: Option<String>,
        }
    }
}

record! {
    #[derive(Default)]
    pub(super) struct ContactRecord for Contact {
        always {}
        since 3 {
            name: Option<String>,
            email: Option<String>,
            phone: Option<String>,
            address: Option<AddressRecord>,
        }
    }
}

record! {
    struct AddressRecord for Address {
        always {
            lines: Vec<String>,
            city: String,
            country: String,
        }
        since 3 {
            postal_code: Option<String>,
            region: Option<String>,
        }
    }
}
