//! Stream capture, and the graphs that it makes.

use std::sync::{Arc, Mutex};

use cuport::memory::{Out, PtrMut};
use cuport::{CaptureMode, CaptureStatus, Code, Event, GraphExec, Result, Stream};

use super::error::{answer, require, status};
use super::graph_nodes::{NodeWork, Nodes};
use super::handle::{CudaGraph, CudaGraphExec, CudaGraphNode, CudaStream, Table};
use super::kernel::launch_status;
use super::{lock, stream_of};

pub(super) static GRAPHS: Table<CudaGraph, Arc<Mutex<Nodes>>> = Table::new("graph");
static EXECUTABLES: Table<CudaGraphExec, Arc<Mutex<Executable>>> = Table::new("executable graph");

// Numbers of `cudaGraphExecUpdateResult`.
const UPDATED: u32 = 0;
const NOT_UPDATED: u32 = 1;
const TOPOLOGY_CHANGED: u32 = 2;

struct Executable {
    nodes: Nodes,
    /// None after a change, until the next launch.
    ready: Option<GraphExec>,
    last_stream: Option<Stream>,
}

impl Executable {
    fn launch(&mut self, stream: Stream) -> Result<()> {
        let ready = match &mut self.ready {
            Some(ready) => ready,
            changed => {
                // The new graph knows nothing of the old one's launch, which it must follow.
                if let Some(earlier) = self.last_stream.as_ref().filter(|earlier| **earlier != stream) {
                    let end = Event::without_timing()?;
                    earlier.record(&end)?;
                    stream.wait(&end)?;
                }
                changed.insert(self.nodes.flattened()?.instantiate()?)
            }
        };
        ready.launch(&stream)?;
        self.last_stream = Some(stream);
        Ok(())
    }
}

/// `cudaStreamBeginCapture`.
pub fn cuda_stream_begin_capture(stream: PtrMut<CudaStream>, mode: u32) -> u32 {
    let modes = [CaptureMode::Global, CaptureMode::ThreadLocal, CaptureMode::Relaxed];
    status(|| stream_of(stream)?.begin_capture(*modes.get(mode as usize).ok_or(Code::INVALID_VALUE)?))
}

/// `cudaStreamEndCapture`. A capture that failed gives a null graph.
pub fn cuda_stream_end_capture(stream: PtrMut<CudaStream>, mut out: impl Out<PtrMut<CudaGraph>>) -> u32 {
    out.put(PtrMut::null());
    answer(out, || Ok(Nodes::of_capture(stream_of(stream)?.end_capture()?).register()))
}

/// `cudaStreamIsCapturing`.
pub fn cuda_stream_is_capturing(stream: PtrMut<CudaStream>, out: impl Out<u32>) -> u32 {
    answer(out, || {
        Ok(match stream_of(stream)?.capture_status() {
            CaptureStatus::None => 0,
            CaptureStatus::Active => 1,
            CaptureStatus::Invalidated => 2,
        })
    })
}

/// `cudaGraphInstantiate` and `cudaGraphInstantiateWithFlags`.
pub fn cuda_graph_instantiate(
    out: impl Out<PtrMut<CudaGraphExec>>,
    graph: PtrMut<CudaGraph>,
    flags: u64,
) -> u32 {
    answer(out, || {
        require(flags == 0, "flags for instantiating a graph are not supported")?;
        let nodes = Nodes::copy_of(graph)?;
        let ready = Some(nodes.flattened()?.instantiate()?);
        Ok(EXECUTABLES.insert(Arc::new(Mutex::new(Executable { nodes, ready, last_stream: None }))))
    })
}

/// The older `cudaGraphInstantiate`. As in current CUDA, it gives no node and no log.
pub fn cuda_graph_instantiate_with_log(
    out: impl Out<PtrMut<CudaGraphExec>>,
    graph: PtrMut<CudaGraph>,
    _failed_node: impl Out<PtrMut<CudaGraphNode>>,
    _log: PtrMut<i8>,
    _log_bytes: u64,
) -> u32 {
    cuda_graph_instantiate(out, graph, 0)
}

/// `cudaGraphLaunch`.
#[track_caller]
pub fn cuda_graph_launch(graph: PtrMut<CudaGraphExec>, stream: PtrMut<CudaStream>) -> u32 {
    status(|| lock(&*EXECUTABLES.get(graph)?).launch(stream_of(stream)?))
}

/// `cudaGraphUpload`. Instantiating has done it, so the handles are only checked.
pub fn cuda_graph_upload(graph: PtrMut<CudaGraphExec>, stream: PtrMut<CudaStream>) -> u32 {
    status(|| EXECUTABLES.get(graph).and(stream_of(stream)).map(drop))
}

/// `cudaGraphExecKernelNodeSetParams` and its kin. Pending launches keep the old work.
pub fn cuda_graph_exec_set_node(
    graph: PtrMut<CudaGraphExec>,
    node: PtrMut<CudaGraphNode>,
    work: NodeWork,
) -> u32 {
    launch_status(|| {
        let graph = EXECUTABLES.get(graph)?;
        let mut graph = lock(&graph);
        graph.nodes.replace(node, work)?;
        graph.ready = None;
        Ok(())
    })
}

/// `cudaGraphExecUpdate`. It takes any graph with as many nodes and the same edges, and names no node.
pub fn cuda_graph_exec_update(
    graph: PtrMut<CudaGraphExec>,
    source: PtrMut<CudaGraph>,
    mut failed_node: impl Out<PtrMut<CudaGraphNode>>,
    mut result: impl Out<u32>,
) -> u32 {
    failed_node.put(PtrMut::null());
    result.put(NOT_UPDATED);
    status(|| {
        let graph = EXECUTABLES.get(graph)?;
        let mut graph = lock(&graph);
        if !graph.nodes.update(Nodes::copy_of(source)?) {
            result.put(TOPOLOGY_CHANGED);
            return Err(Code::GRAPH_EXEC_UPDATE_FAILURE.into());
        }
        graph.ready = None;
        result.put(UPDATED);
        Ok(())
    })
}

/// `cudaGraphDestroy`.
pub fn cuda_graph_destroy(graph: PtrMut<CudaGraph>) -> u32 {
    status(|| GRAPHS.remove(graph))
}

/// `cudaGraphExecDestroy`.
pub fn cuda_graph_exec_destroy(graph: PtrMut<CudaGraphExec>) -> u32 {
    status(|| EXECUTABLES.remove(graph))
}
