//! How the command line spells the library's enums. They are described here so that no other module needs clap.

use crate::export::Traversal;
use crate::live::BackendChoice;
use crate::stream::Quality;
use clap::ValueEnum;
use clap::builder::PossibleValue;

impl ValueEnum for Quality {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Low, Self::Medium, Self::High]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Self::Low => ("low", "For a software adapter"),
            Self::Medium => ("medium", "Voxels are 1 m within 64 m, and at most 1/32 of their distance beyond"),
            Self::High => ("high", "Twice as fine"),
        };
        Some(PossibleValue::new(name).help(help))
    }
}

impl ValueEnum for BackendChoice {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Auto, Self::Cpu, Self::Gpu]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Self::Auto => {
                PossibleValue::new("auto").help("A real GPU for drawing a world with volume layers, else the CPU")
            }
            Self::Cpu => PossibleValue::new("cpu"),
            Self::Gpu => PossibleValue::new("gpu"),
        })
    }
}

impl ValueEnum for Traversal {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Forward, Self::Reverse, Self::Shuffle]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(match self {
            Self::Forward => "forward",
            Self::Reverse => "reverse",
            Self::Shuffle => "shuffle",
        }))
    }
}
