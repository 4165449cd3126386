// What wasm-bindgen makes of web/workbench.
export default function instantiate(options: { module_or_path: WebAssembly.Module }): Promise<{ memory: WebAssembly.Memory }>;
export function call(request: string): string;
export function work(job: string): string;
