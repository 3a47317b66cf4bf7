//! The options in a page's address. They are not passed through clap, which would be a tenth of
//! the site, and whose messages speak of flags.

use anyhow::{Context, Result, anyhow};

use crate::options::{self, Options};
use crate::rules::{DEFAULT_BULLETS, MAX_BULLETS};

/// Reads the names and values of a query. Names that are not the game's are for someone else.
pub fn options(query: &[(String, String)]) -> Result<Options> {
    let mut options = Options { bullets: DEFAULT_BULLETS, ..Options::default() };
    for (name, value) in query {
        set(&mut options, name, value)
            .with_context(|| format!("invalid value '{value}' for '{name}' in the address"))?;
    }
    Ok(options)
}

fn set(options: &mut Options, name: &str, value: &str) -> Result<()> {
    let number = |low: u64, high: u64| {
        let number = value.parse().ok().filter(|number| (low..=high).contains(number));
        number.with_context(|| format!("expected a whole number from {low} to {high}"))
    };
    let file = || (!value.is_empty()).then(|| value.into()).context("expected a file's name");
    match name {
        "mode" => options.mode = Some(serde_json::from_value(value.to_ascii_lowercase().into())?),
        "players" => options.players = Some(number(0, 2)? as u8),
        "seed" => options.seed = Some(number(0, u64::MAX)?),
        "bullets" => options.bullets = number(1, MAX_BULLETS.into())? as u32,
        "headless" => {
            options.headless = value.is_empty().then_some(true).context("expected none")?
        }
        "seconds" => {
            options.seconds = Some(options::duration(value).map_err(|cause| anyhow!(cause))?)
        }
        "picture" => options.picture = Some(file()?),
        "record" => options.record = Some(file()?),
        _ => {}
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[test]
    fn the_address_takes_and_refuses_what_the_command_line_does() {
        let cases = "mode=Storm mode=chess mode= players=2 players=3 seed=7 seed=-1 bullets=1000000 \
                     bullets=1000001 bullets=0 headless headless=1 seconds=0.5 seconds=nan \
                     picture=a.png picture= record=a.json";
        for case in cases.split(' ') {
            let (name, value) = case.split_once('=').unwrap_or((case, ""));
            let flags = Options::try_parse_from(["duel", &format!("--{case}")]);
            assert_eq!(options(&[(name.into(), value.into())]).ok(), flags.ok(), "{case}");
        }
    }
}
