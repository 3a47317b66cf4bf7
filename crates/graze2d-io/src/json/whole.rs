//! Reads `32.0` where a whole number is wanted, as scripts and Godot write it.
//!
//! This wraps a deserializer, and all that it hands on, to change only its requests for integers.
//! So `2.0` stays a float wherever any number will do, as in a property.

use std::fmt;

use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Error, MapAccess, SeqAccess, Unexpected, Visitor,
};

pub(super) struct WholeFloats<T>(pub T);

/// Methods of a deserializer that wrap their visitor in `$wrapper`.
macro_rules! requests {
    ($wrapper:ident: $($method:ident($($name:ident: $type:ty),*))*) => {$(
        fn $method<V>(self, $($name: $type,)* visitor: V) -> Result<V::Value, D::Error>
        where
            V: Visitor<'de>,
        {
            self.0.$method($($name,)* $wrapper(visitor))
        }
    )*};
}

/// Methods of a visitor that pass their value on.
macro_rules! visits {
    ($($method:ident($($name:ident: $type:ty)?))*) => {
        type Value = V::Value;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            self.0.expecting(f)
        }

        $(fn $method<E: Error>(self, $($name: $type)?) -> Result<V::Value, E> {
            self.0.$method($($name)?)
        })*
    };
}

type Names = &'static [&'static str];

impl<'de, D: Deserializer<'de>> Deserializer<'de> for WholeFloats<D> {
    type Error = D::Error;

    requests! { Integer:
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64()
    }
    requests! { WholeFloats:
        deserialize_any() deserialize_ignored_any() deserialize_identifier() deserialize_option()
        deserialize_unit() deserialize_bool() deserialize_f32() deserialize_f64()
        deserialize_char() deserialize_str() deserialize_string()
        deserialize_bytes() deserialize_byte_buf() deserialize_seq() deserialize_map()
        deserialize_tuple(length: usize)
        deserialize_unit_struct(name: &'static str)
        deserialize_newtype_struct(name: &'static str)
        deserialize_tuple_struct(name: &'static str, length: usize)
        deserialize_struct(name: &'static str, fields: Names)
        deserialize_enum(name: &'static str, variants: Names)
    }
}

/// A visitor that wants an integer.
struct Integer<V>(V);

impl<'de, V: Visitor<'de>> Visitor<'de> for Integer<V> {
    visits! { visit_i64(number: i64) visit_u64(number: u64) }

    fn visit_f64<E: Error>(self, number: f64) -> Result<V::Value, E> {
        match number as i64 {
            whole if whole as f64 == number => self.0.visit_i64(whole),
            _ => Err(E::invalid_type(Unexpected::Float(number), &self)),
        }
    }
}

impl<'de, V: Visitor<'de>> Visitor<'de> for WholeFloats<V> {
    visits! {
        visit_unit() visit_none() visit_bool(flag: bool)
        visit_i64(number: i64) visit_u64(number: u64) visit_f64(number: f64)
        visit_str(text: &str) visit_borrowed_str(text: &'de str)
    }

    fn visit_some<D: Deserializer<'de>>(self, value: D) -> Result<V::Value, D::Error> {
        self.0.visit_some(WholeFloats(value))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, value: D) -> Result<V::Value, D::Error> {
        self.0.visit_newtype_struct(WholeFloats(value))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<V::Value, A::Error> {
        self.0.visit_seq(WholeFloats(list))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<V::Value, A::Error> {
        self.0.visit_map(WholeFloats(map))
    }

    /// The enums of our formats are names, which hold no number.
    fn visit_enum<A: EnumAccess<'de>>(self, name: A) -> Result<V::Value, A::Error> {
        self.0.visit_enum(name)
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for WholeFloats<S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<S::Value, D::Error> {
        self.0.deserialize(WholeFloats(value))
    }
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for WholeFloats<A> {
    type Error = A::Error;

    fn next_element_seed<S>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error>
    where
        S: DeserializeSeed<'de>,
    {
        self.0.next_element_seed(WholeFloats(seed))
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for WholeFloats<A> {
    type Error = A::Error;

    fn next_key_seed<S>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error>
    where
        S: DeserializeSeed<'de>,
    {
        self.0.next_key_seed(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.0.next_value_seed(WholeFloats(seed))
    }
}
