fn main() -> std::process::ExitCode {
    loam::main()
}
