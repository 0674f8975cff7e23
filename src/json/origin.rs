//! The key in which a dump of any format records the object that it was made from.

const KEY: &str = "dumped_from";

/// Adds `origin` as the last key of a document.
pub(crate) fn with_origin(mut json: String, origin: &impl serde::Serialize) -> String {
    let end = json.rfind('}').unwrap_or_default();
    json.truncate(json[..end].trim_end().len());
    let value = super::write(origin);
    json + &format!(",\n  \"{KEY}\": {}\n}}\n", value.trim_end().replace('\n', "\n  "))
}

/// The origin that a document records, if it has one.
pub(crate) fn read_origin<T>(json: &[u8]) -> crate::Result<Option<T>>
where
    T: serde::de::DeserializeOwned,
{
    #[derive(serde::Deserialize)]
    struct Dump<T> {
        dumped_from: Option<T>,
    }
    super::root_key::read::<Dump<T>>(json, KEY).map(|dump| dump.dumped_from)
}

/// Turns the key and its value into spaces, since the formats' own records do not have it.
pub(super) fn blank(json: &mut [u8]) {
    let Some(found) = super::root_key::find(json, KEY) else { return };
    for byte in &mut json[found.with_comma] {
        if *byte != b'\n' {
            *byte = b' ';
        }
    }
}
