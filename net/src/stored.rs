//! A net as its file holds it: the names of its architecture and its features, then its weights.

use std::fmt;
use std::sync::Arc;

use agoge_engine::{Bitboard, Rules};
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::features::{Encoder, FeatureSet};
use crate::net::Net;
use crate::residual::{self, Accelerator, ResidualNet};
use crate::sparse::StoredSparse;

/// The two names with which a stored net begins.
#[derive(PartialEq, Eq, Serialize)]
struct Design<'a> {
    architecture: &'a str,
    features: &'a str,
}

fn sparse(features: FeatureSet) -> Design<'static> {
    Design { architecture: "paired-1", features: features.name() }
}

const RESIDUAL: Design = Design { architecture: "resnet-1", features: residual::FEATURE_SET };

const MISFIT: &str = "its weights do not fit the rules";

/// A net as its file holds it: weights that have yet to be joined to their features.
pub enum StoredNet {
    Sparse(FeatureSet, StoredSparse),
    Residual(residual::Weights),
}

impl StoredNet {
    /// Builds the features that the net names. A residual net runs on the accelerator, if there is one.
    pub fn unpack<'r, B: Bitboard>(
        self,
        rules: &'r Rules<B>,
        accelerator: Option<&Accelerator>,
    ) -> Result<Net<'r, B>, &'static str> {
        let net = match self {
            Self::Sparse(features, stored) => {
                stored.unpack(Arc::new(Encoder::of(rules, features))).map(Net::Sparse)
            }
            Self::Residual(weights) => {
                ResidualNet::new(rules, weights, accelerator).map(Net::Residual)
            }
        };
        net.ok_or(MISFIT)
    }

    /// This net with the feature set of a new one, and the same outputs. One that is residual, or does not fit
    /// the rules, is left as it is.
    pub fn upgraded<B: Bitboard>(mut self, rules: &Rules<B>) -> Self {
        let newest = FeatureSet::newest(rules);
        if let Self::Sparse(features, stored) = &mut self
            && *features != newest
            && stored.fits(Encoder::of(rules, *features).layout())
        {
            stored.pad(Encoder::new(rules).layout());
            *features = newest;
        }
        self
    }

    /// Unpacks the next net of a run, which shares the encoder of the `last` if it can. A batched net takes
    /// the new weights in place, so that all games keep one queue.
    pub fn succeed<'r, B: Bitboard>(
        self,
        last: &Arc<Net<'r, B>>,
    ) -> Result<Arc<Net<'r, B>>, &'static str> {
        match (self, &**last) {
            (Self::Sparse(features, stored), Net::Sparse(last)) => {
                let mut encoder = last.encoder().clone();
                if encoder.features() != features {
                    encoder = Arc::new(Encoder::of(encoder.rules(), features));
                }
                stored.unpack(encoder).map(|net| Arc::new(Net::Sparse(net))).ok_or(MISFIT)
            }
            (Self::Residual(weights), Net::Residual(net)) => match net.replace(weights) {
                None => Ok(last.clone()),
                Some(weights) => {
                    Self::Residual(weights).unpack(net.encoder().rules, None).map(Arc::new)
                }
            },
            _ => Err("it is of another design than the run's other nets"),
        }
    }
}

impl Serialize for StoredNet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Sparse(features, weights) => (sparse(*features), weights).serialize(serializer),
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
        let design = Design { architecture: &architecture, features: &features };
        let net = match FeatureSet::ALL.into_iter().find(|&set| sparse(set) == design) {
            Some(set) => parts.next_element()?.map(|stored| StoredNet::Sparse(set, stored)),
            None if design == RESIDUAL => parts.next_element()?.map(StoredNet::Residual),
            None => None,
        };
        let unknown =
            || format!("this Agoge has no net {architecture:?} with features {features:?}");
        net.ok_or_else(|| de::Error::custom(unknown()))
    }
}
