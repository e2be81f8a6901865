//! A net as its file holds it: the names of its architecture and its features, then its weights.

use std::fmt;

use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::quantised::StoredSparse;
use super::residual::{self, Accelerator, ResidualNet};
use super::{Layout, Net, Weights, encoder};

const SPARSE: (&str, &str) = ("paired-1", encoder::FEATURE_SET);
const RESIDUAL: (&str, &str) = ("resnet-1", residual::FEATURE_SET);

pub enum StoredNet {
    Sparse(StoredSparse),
    Residual(residual::Weights),
}

impl From<&Weights> for StoredNet {
    fn from(weights: &Weights) -> Self {
        Self::Sparse(weights.into())
    }
}

impl StoredNet {
    /// A residual net runs on the accelerator, if there is one.
    pub fn unpack(
        self,
        layout: &Layout,
        accelerator: Option<&Accelerator>,
    ) -> Result<Net, &'static str> {
        let net = match self {
            Self::Sparse(stored) => stored.unpack(layout).map(Net::Sparse),
            Self::Residual(weights) => {
                ResidualNet::new(weights, layout, accelerator).map(Net::Residual)
            }
        };
        net.ok_or("its weights do not fit the rules")
    }
}

impl Serialize for StoredNet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Sparse(weights) => (SPARSE, weights).serialize(serializer),
            Self::Residual(weights) => (RESIDUAL, weights).serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for StoredNet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_tuple(2, ByName)
    }
}

struct ByName;

impl<'de> Visitor<'de> for ByName {
    type Value = StoredNet;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a net")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut parts: A) -> Result<StoredNet, A::Error> {
        let (architecture, features): (String, String) = parts.next_element()?.unwrap_or_default();
        let net = match (architecture.as_str(), features.as_str()) {
            SPARSE => parts.next_element()?.map(StoredNet::Sparse),
            RESIDUAL => parts.next_element()?.map(StoredNet::Residual),
            _ => None,
        };
        let unknown =
            || format!("this Agoge has no net {architecture:?} with features {features:?}");
        net.ok_or_else(|| de::Error::custom(unknown()))
    }
}
