//! Loads a world, samples its height along a line, and meshes a small area.
//!
//! `cargo run --release --example survey -- canyons`

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let world = loam::Loader::new(std::env::args_os().skip(1)).seed(7).load()?;

    let line: Vec<_> = (0..8).map(|step| [f64::from(step) * 100.0, 0.0, 0.0]).collect();
    for ([x, ..], height) in line.iter().zip(world.sample("ground", &line)?) {
        println!("at x = {x:3} the ground is {height:6.1} m high");
    }

    let mut triangles = 0;
    world.mesh(&[-32.0, -32.0, 32.0, 32.0], |mesh| triangles += mesh.indices.len() / 3)?;
    println!("{triangles} triangles round the origin");
    Ok(())
}
