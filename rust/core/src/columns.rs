//! Stores a long list in `bitcode`'s format, with all values of one field together, which deflates well.
//!
//! It is for `#[serde(with)]`. That format's code is large, so all else stays in `postcard`'s.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

pub fn serialize<T: Serialize, S: Serializer>(list: &[T], into: S) -> Result<S::Ok, S::Error> {
    into.serialize_bytes(&bitcode::serialize(list).map_err(ser::Error::custom)?)
}

pub fn deserialize<'a, T: DeserializeOwned, D: Deserializer<'a>>(
    from: D,
) -> Result<Vec<T>, D::Error> {
    bitcode::deserialize(<&[u8]>::deserialize(from)?).map_err(de::Error::custom)
}
