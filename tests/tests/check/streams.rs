//! The check between streams, on the CPU or on the GPU.

use std::sync::mpsc;

use cuport::prelude::*;

use crate::{ANYWHERE, ON_CPU, assert_reports, assert_silent};

#[kernel]
fn double(from: PtrMut<i32>, to: PtrMut<i32>) {
    to[thread_idx().x] = 2 * from[thread_idx().x];
}

fn two_streams() -> Result<(Stream, Stream)> {
    Ok((Stream::new()?, Stream::new()?))
}

#[test]
fn a_missing_event_is_found_however_late_the_second_runs() {
    let fix = "record an event on stream";
    assert_reports(ANYWHERE, &["race between streams", "@upload", "@launch", "kernel `double`", fix], || {
        let ((a, b), host, data, out) =
            (two_streams()?, Pinned::zeroed(8)?, Buffer::zeroed(8)?, Buffer::zeroed(8)?);
        for _ in 0..3 {
            a.copy(&data, &host)?; // upload
            std::thread::sleep(std::time::Duration::from_millis(20));
            double(&data, &out).on(&b).launch(1, 8)?; // launch
        }
        Ok(())
    });
}

#[test]
fn chunks_readers_events_and_the_default_stream_are_no_race() {
    assert_silent(ANYWHERE, || {
        let ((a, b), host, data) = (two_streams()?, Pinned::zeroed(16)?, Buffer::<i32>::zeroed(16)?);
        let (input, outputs) = (Buffer::zeroed(8)?, [Buffer::zeroed(8)?, Buffer::zeroed(8)?]);
        for (stream, range, out) in [(&a, 0..8, &outputs[0]), (&b, 8..16, &outputs[1])] {
            double(&input, out).on(stream).launch(1, 8)?;
            double(out, &data.slice(range.clone())?).on(stream).launch(1, 8)?;
            stream.copy(&host.slice(range.clone())?, &data.slice(range)?)?;
        }
        b.wait(&a.event()?)?;
        b.fill_bytes(&data, 1)?;
        data.fill_bytes(2)?;
        a.fill_bytes(&data, 3)?;
        host.read().map(drop)
    });
}

#[test]
fn the_host_must_wait_before_it_reuses_pinned_memory() {
    assert_reports(
        ANYWHERE,
        &["race with the host on bytes 28..32", "@send", "@reuse", "synchronize stream"],
        || {
            let (stream, host, data) = (Stream::new()?, Pinned::<i32>::zeroed(16)?, Buffer::zeroed(8)?);
            stream.copy(&data, &host.slice(..8)?)?; // send
            host[8].set(1);
            let _ = host[0].get();
            host[7].set(1); // reuse
            Ok(())
        },
    );
}

#[test]
fn host_functions_may_signal_and_wait() {
    assert_silent(ANYWHERE, || {
        let (stream, host, data) = (Stream::new()?, Pinned::<i32>::zeroed(8)?, Buffer::zeroed(8)?);
        let ((arrive, arrived), (open, opened)) = (mpsc::channel(), mpsc::channel());
        stream.copy(&host, &data)?;
        stream.host_function(move || (arrive.send(()).unwrap(), opened.recv().unwrap()).1)?;
        stream.copy(&data, &host)?;
        arrived.recv().unwrap();
        host[0].set(1);
        open.send(()).unwrap();
        stream.synchronize()
    });
}

#[kernel]
fn publish(data: PtrMut<i32>) {
    data[1] = 5;
    thread_fence_system();
    write_volatile(data, 1);
}

#[test]
fn the_host_may_poll_a_flag() {
    assert_silent(ON_CPU, || {
        let shared = Pinned::<i32>::zeroed(2)?;
        publish(&shared).launch(1, 1)?;
        while shared[0].get() == 0 {
            std::thread::yield_now();
        }
        assert_eq!(shared[1].get(), 5);
        Ok(())
    });
}

#[test]
fn the_branches_of_a_graph_are_compared() {
    assert_reports(ON_CPU, &["race between streams", "@left", "@right"], || {
        let ((a, b), data) = (two_streams()?, Buffer::<i32>::zeroed(8)?);
        a.begin_capture(cuport::CaptureMode::Global)?;
        b.wait(&a.event()?)?;
        a.fill_bytes(&data, 1)?; // left
        b.fill_bytes(&data, 2)?; // right
        a.wait(&b.event()?)?;
        a.end_capture()?.instantiate()?.launch(&a)
    });
}
