//! PNG and JPEG files, as textures and as images.

use super::gltf::{glb, textured};
use super::{load, rounds};
use crate::blueprint::model::{Model, ModelError};
use crate::field::{Graph, Tape};
use crate::grid::Space;
use crate::region::Image;
use fastrand::Rng;
use std::sync::{Arc, LazyLock};

/// Each is 24 × 18, with its first 8 columns red and the rest blue.
const JPEGS: [&[u8]; 4] = [
    include_bytes!("../../../../tests/fixtures/baseline.jpg"),
    include_bytes!("../../../../tests/fixtures/progressive.jpg"),
    include_bytes!("../../../../tests/fixtures/cmyk.jpg"),
    include_bytes!("../../../../tests/fixtures/grey.jpg"),
];

/// Each colour type of PNG, with its samples and its depths.
const KINDS: [(u8, usize, &[u8]); 5] =
    [(0, 1, &[1, 2, 4, 8, 16]), (2, 3, &[8, 16]), (3, 1, &[1, 2, 4, 8]), (4, 2, &[8, 16]), (6, 4, &[8, 16])];

/// The chunks that the decoder knows, each with a length that it can have.
const CHUNKS: [(&[u8; 4], usize); 21] = [
    (b"IHDR", 13),
    (b"PLTE", 6),
    (b"IDAT", 9),
    (b"IEND", 0),
    (b"tRNS", 2),
    (b"tRNS", 6),
    (b"sBIT", 3),
    (b"pHYs", 9),
    (b"gAMA", 4),
    (b"cHRM", 32),
    (b"sRGB", 1),
    (b"cICP", 4),
    (b"mDCV", 24),
    (b"cLLI", 8),
    (b"bKGD", 2),
    (b"eXIf", 5),
    (b"iCCP", 9),
    (b"zTXt", 9),
    (b"acTL", 8),
    (b"fcTL", 26),
    (b"fdAT", 9),
];

type Chunk = ([u8; 4], Vec<u8>);

fn as_texture(picture: &[u8]) -> Result<Model, ModelError> {
    static MODEL: LazyLock<Vec<u8>> = LazyLock::new(|| glb(textured));
    load(&[("models/a.glb", &MODEL), ("art/my bark.png", picture)])
}

/// A PNG file in which every length and checksum is right.
fn png(chunks: &[Chunk]) -> Vec<u8> {
    let mut file = b"\x89PNG\r\n\x1a\n".to_vec();
    for (name, content) in chunks {
        let body = [&name[..], content].concat();
        let step = |sum: u32, _| sum >> 1 ^ ((sum & 1) * 0xedb8_8320);
        let sum = !body.iter().fold(!0, |sum, &byte| (0..8).fold(sum ^ u32::from(byte), step));
        file.extend([&(content.len() as u32).to_be_bytes()[..], &body, &sum.to_be_bytes()].concat());
    }
    file
}

/// The chunks of a sound picture of noise, whose rows use every filter.
fn noise(random: &mut Rng, (color, samples, depth): (u8, usize, u8), is_interlaced: bool) -> Vec<Chunk> {
    let size = [random.usize(1..12), random.usize(1..12)];
    let adam7 = [[0, 0, 8, 8], [4, 0, 8, 8], [0, 4, 4, 8], [2, 0, 4, 4], [0, 2, 2, 4], [1, 0, 2, 2], [0, 1, 1, 2]];
    let mut rows = Vec::new();
    for &[x, y, across, down] in if is_interlaced { &adam7[..] } else { &[[0, 0, 1, 1]] } {
        let length = ((x..size[0]).step_by(across).len() * samples * usize::from(depth)).div_ceil(8);
        for _ in (y..size[1]).step_by(down).filter(|_| length > 0) {
            rows.push(random.u8(..5));
            rows.extend((0..length).map(|_| random.u8(..)));
        }
    }
    let (a, b) =
        rows.iter().fold((1, 0), |(a, b), &byte| ((a + u32::from(byte)) % 65_521, (b + a + u32::from(byte)) % 65_521));
    let length = rows.len() as u16;
    let data =
        [&[0x78, 1, 1][..], &length.to_le_bytes(), &(!length).to_le_bytes(), &rows, &(b << 16 | a).to_be_bytes()];
    let sides = size.map(|side| (side as u32).to_be_bytes());
    let header = [sides.as_flattened(), &[depth, color, 0, 0, is_interlaced.into()]].concat();
    let mut chunks = vec![(*b"IHDR", header)];
    chunks.extend((color == 3).then(|| (*b"PLTE", vec![9; 3 << depth])));
    if random.u8(..4) == 0 {
        // It is the first frame of an animation.
        chunks.push((*b"acTL", vec![0, 0, 0, 1, 0, 0, 0, 0]));
        chunks.push((*b"fcTL", [&[0; 4], sides.as_flattened(), &[0; 14]].concat()));
    }
    chunks.extend([(*b"IDAT", data.concat()), (*b"IEND", Vec::new())]);
    chunks
}

fn mutate_bytes(random: &mut Rng, bytes: &mut Vec<u8>) {
    let at = random.usize(..=bytes.len());
    let end = random.usize(at..=bytes.len().min(at + 4));
    match random.u8(..8) {
        0 => bytes.insert(at, random.u8(..)),
        1 => _ = bytes.drain(at..end),
        2 => bytes[at..end].fill(if random.bool() { 0 } else { 255 }),
        3 => bytes[at..end].fill_with(|| random.u8(..)),
        4 | 5 => bytes[at..].iter_mut().take(1).for_each(|byte| *byte ^= 1 << random.u8(..8)),
        _ => bytes[at..].iter_mut().take(1).for_each(|byte| *byte = random.u8(..18)),
    }
}

fn mutate_chunks(random: &mut Rng, chunks: &mut Vec<Chunk>) {
    let at = random.usize(..chunks.len());
    let other = random.usize(1..=chunks.len());
    match random.u8(..10) {
        0 if chunks.len() > 1 => _ = chunks.remove(at),
        1 => chunks.insert(other, chunks[at].clone()),
        2 => chunks.swap(at, other - 1),
        3 | 4 => {
            let (name, length) = CHUNKS[random.usize(..CHUNKS.len())];
            let fill = [0, 1, 255, random.u8(..)][random.usize(..4)];
            chunks.insert(other, (*name, vec![fill; length]));
        }
        _ => mutate_bytes(random, &mut chunks[at].1),
    }
}

#[test]
fn mutated_pngs_give_a_sound_image_and_texture_or_an_error() {
    let mut random = Rng::with_seed(8);
    let kinds =
        KINDS.iter().flat_map(|&(color, samples, depths)| depths.iter().map(move |&depth| (color, samples, depth)));
    for (kind, is_interlaced) in kinds.flat_map(|kind| [(kind, false), (kind, true)]) {
        let sound = png(&noise(&mut random, kind, is_interlaced));
        assert!(Image::decode(&sound).is_ok() && as_texture(&sound).is_ok(), "{kind:?}");
        let rounds = rounds() / 4;
        let mut images = 0;
        let mut textures = 0;
        for _ in 0..rounds {
            let mut chunks = noise(&mut random, kind, is_interlaced);
            (0..random.usize(1..4)).for_each(|_| mutate_chunks(&mut random, &mut chunks));
            let file = png(&chunks);
            textures += usize::from(as_texture(&file).is_ok());
            let Ok(image) = Image::decode(&file) else { continue };
            assert_eq!(Image::decoded_bytes(&file).unwrap(), image.bytes());
            let mut graph = Graph::new(Space::Flat);
            let field = Arc::new(image).field(&mut graph, [2.0; 2], [0.0, 1.0]);
            let points = [-1.0, 0.3, 1.0].map(|along| Space::Flat.locate([along; 2]));
            assert!(Tape::new(&graph, &[field]).sample(&points)[0].iter().all(|shade| (0.0..=1.0).contains(shade)));
            images += 1;
        }
        println!("{kind:?}, interlaced {is_interlaced}: of {rounds}, {images} images and {textures} textures");
        assert!(images > rounds / 10 && textures > rounds / 10);
    }
}

#[test]
fn mutated_jpegs_give_a_texture_or_an_error() {
    let mut random = Rng::with_seed(8);
    for (number, whole) in JPEGS.iter().enumerate() {
        let mutant = |_| {
            let mut bytes = whole.to_vec();
            (0..random.usize(1..4)).for_each(|_| mutate_bytes(&mut random, &mut bytes));
            bytes
        };
        let loaded = (0..rounds()).map(mutant).filter(|bytes| as_texture(bytes).is_ok()).count();
        println!("JPEG {number}: of {}, {loaded} textures", rounds());
        assert!(loaded > rounds() / 20);
    }
}

#[test]
fn each_kind_of_jpeg_colours_a_model_unless_it_is_cut_short() {
    for (whole, expected) in JPEGS.iter().zip([[10, 120, 230], [10, 120, 230], [10, 120, 230], [105; 3]]) {
        let color = as_texture(whole).unwrap().vertices[1].color;
        assert!(color.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) < 8), "{color:?}");
        let error = as_texture(&whole[..whole.len() - 12]).unwrap_err().to_string();
        assert!(error.starts_with("its image `../art/my%20bark.png` is damaged"), "{error}");
    }
    assert!(as_texture(b"RIFF....WEBP").unwrap_err().to_string().ends_with("is neither a PNG nor a JPEG"));
}

#[test]
fn a_jpeg_too_large_to_decode_is_refused_by_its_header() {
    // A height of 0 is given after the rows.
    for (whole, marker, height, width) in [(JPEGS[0], 0xc0, 0, 16_000), (JPEGS[1], 0xc2, 9000, 9000)] {
        let mut bytes = whole.to_vec();
        let frame = bytes.windows(2).position(|pair| pair == [0xff, marker]).unwrap();
        bytes[frame + 5..][..4].copy_from_slice([height, width].map(u16::to_be_bytes).as_flattened());
        assert!(matches!(as_texture(&bytes), Err(ModelError::TooLarge(_))));
    }
}

#[test]
fn a_palette_that_ends_within_a_colour_is_refused() {
    let mut chunks = noise(&mut Rng::with_seed(1), (3, 1, 2), false);
    chunks[1].1.pop();
    assert!(Image::decode(&png(&chunks)).unwrap_err().to_string().contains("palette"));
    assert!(as_texture(&png(&chunks)).unwrap_err().to_string().contains("palette"));
}
