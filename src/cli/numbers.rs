//! Parsers for the values of flags.

use crate::blueprint::Weather;
use crate::export::Shard;
use crate::grid::WORLD_EDGE;
use crate::stream::View;
use crate::terrain::GivenPosition;

/// The longest side of a picture, in pixels.
const LONGEST_SIDE: u32 = 8192;

/// A coordinate within the world.
pub fn number(word: &str) -> Result<f64, String> {
    match word.trim().parse::<f64>() {
        Ok(number) if number.abs() <= WORLD_EDGE => Ok(number),
        Ok(number) if number.is_finite() => Err(format!("{word} is past the limit of {WORLD_EDGE}")),
        _ => Err(format!("`{word}` is not a number")),
    }
}

pub fn list(text: &str) -> Result<Vec<f64>, String> {
    text.split(',').map(number).collect()
}

/// Three numbers, of which one may follow a `~`. A `~` alone is `~0`.
pub fn position(text: &str) -> Result<GivenPosition, String> {
    let words: Vec<_> = text.split(',').map(str::trim).collect();
    let relative = words.iter().position(|word| word.starts_with('~'));
    let numbers = words.iter().enumerate().map(|(index, word)| match word.strip_prefix('~') {
        Some(_) if Some(index) != relative => Err("only the altitude can have a `~`".to_owned()),
        Some("") => Ok(0.0),
        rest => number(rest.unwrap_or(word)),
    });
    let numbers = <[f64; 3]>::try_from(numbers.collect::<Result<Vec<_>, _>>()?)
        .map_err(|numbers| format!("it takes 3 numbers, like -20,64,-7, not {}", numbers.len()))?;
    Ok(GivenPosition { numbers: numbers.into(), relative })
}

/// `WxH`, or one number for a square.
pub fn size(text: &str) -> Result<[u32; 2], String> {
    let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
    let side = |word: &str| match word.parse::<u64>() {
        Ok(side) if (1..=u64::from(LONGEST_SIDE)).contains(&side) => Ok(side as u32),
        Ok(_) => Err(format!("a side must be from 1 to {LONGEST_SIDE} pixels")),
        Err(_) => Err("it takes a width and a height, like 1280x720".to_owned()),
    };
    Ok([side(width)?, side(height)?])
}

pub fn view(text: &str) -> Result<f64, String> {
    let metres = text.parse().ok().filter(|metres| (1.0..=View::FARTHEST).contains(metres));
    metres.ok_or_else(|| format!("it takes from 1 to {} metres", View::FARTHEST))
}

pub fn hour(text: &str) -> Result<f32, String> {
    let hour = text.parse().ok().filter(|hour| (0.0..=24.0).contains(hour));
    hour.ok_or_else(|| "it takes from 0 to 24, like 18.5 for half past six in the evening".to_owned())
}

/// `rain=1,fog=0.3`.
pub fn weather(text: &str) -> Result<Weather, String> {
    let mut weather = Weather::default();
    for part in text.split(',') {
        let (name, amount) = part.split_once('=').ok_or("it takes names with amounts, like rain=1,fog=0.3")?;
        let slot = match name.trim() {
            "rain" => &mut weather.rain,
            "snow" => &mut weather.snow,
            "wind" => &mut weather.wind,
            "fog" => &mut weather.fog,
            name => return Err(format!("`{name}` is not one of rain, snow, wind and fog")),
        };
        let amount = amount.trim().parse().ok().filter(|amount| (0.0..=1.0).contains(amount));
        *slot = amount.ok_or_else(|| format!("{} takes from 0 to 1", name.trim()))?;
    }
    Ok(weather)
}

pub fn ratio(text: &str) -> Result<f32, String> {
    let ratio = text.parse().ok().filter(|&ratio| ratio > 0.0 && ratio <= 1.0);
    ratio.ok_or_else(|| "it takes the share of triangles to keep, above 0 and up to 1".to_owned())
}

pub fn step(text: &str) -> Result<f64, String> {
    let metres = text.parse().ok().filter(|metres| (0.01..=1e6).contains(metres));
    metres.ok_or_else(|| "it takes from 0.01 to 1000000 metres".to_owned())
}

pub fn span(text: &str) -> Result<[f64; 2], String> {
    let ends = <[f64; 2]>::try_from(list(text)?).ok().filter(|[low, high]| low < high);
    ends.ok_or_else(|| "it takes two numbers, the lower first, like -100,900".to_owned())
}

pub fn tile(text: &str) -> Result<u32, String> {
    let metres = text.parse::<f64>().ok().filter(|metres| metres.fract() == 0.0 && (8.0..=8192.0).contains(metres));
    metres.map(|metres| metres as u32).ok_or_else(|| "it takes whole metres from 8 to 8192".to_owned())
}

pub fn shard(text: &str) -> Result<Shard, String> {
    let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    let shard = numbers.map(|(index, count)| Shard { index, count }).filter(|shard| shard.index < shard.count);
    shard.ok_or_else(|| "it takes I/N, with I from 0 to N - 1: 0/4 is the first of four shards".to_owned())
}

pub fn assignment(text: &str) -> Result<(String, String), String> {
    let parts = text.split_once('=').filter(|(name, _)| !name.is_empty());
    parts.map(|(name, value)| (name.into(), value.into())).ok_or_else(|| "it takes name=value, like relief=80".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_take_only_finite_numbers() {
        let given = |numbers: [f64; 3], relative| Ok(GivenPosition { numbers: numbers.into(), relative });
        assert_eq!(position("-20,64.5, -7"), given([-20.0, 64.5, -7.0], None));
        assert_eq!(position("-20, ~-4,7"), given([-20.0, -4.0, 7.0], Some(1)));
        assert_eq!(position("1,2,~"), given([1.0, 2.0, 0.0], Some(2)));
        for bad in ["", "1,2", "1,2,3,4", "1,,3", "nan,0,0", "0,inf,0", "1e300,0,0", "a,b,c", "1,~2,~3", "1,~~2,3"] {
            assert!(position(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn weather_takes_known_names_with_amounts_up_to_one() {
        assert_eq!(weather("rain=1, fog=0.3"), Ok(Weather { rain: 1.0, fog: 0.3, ..Weather::default() }));
        for bad in ["", "rain", "hail=1", "rain=2", "wind=-0.1", "fog=nan", "snow=1,"] {
            assert!(weather(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn sizes_stay_within_the_limit() {
        assert_eq!(size("640x360"), Ok([640, 360]));
        assert_eq!(size("8192"), Ok([8192, 8192]));
        for bad in ["0x5", "5x0", "8193x1", "99999999999x1", "x", "-3x3", "1x2x3"] {
            assert!(size(bad).is_err(), "{bad}");
        }
    }
}
