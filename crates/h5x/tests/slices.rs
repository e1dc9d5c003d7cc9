//! Parts of datasets, judged by `ndarray`.

use h5x::ndarray::{Array, Array2, Array3, NewAxis, arr2};
use h5x::*;

fn cube() -> Array3<i32> {
    Array::from_shape_fn((4, 5, 6), |(z, y, x)| (100 * z + 10 * y + x) as i32)
}

fn cube_dataset() -> Result<Dataset> {
    File::create_in_memory()?
        .new_dataset_builder()
        .with_data(cube())
        .chunk((3, 2, 4))
        .create("cube")
}

#[test]
fn slices_mean_what_they_do_in_ndarray() -> Result<()> {
    macro_rules! check {
        ($($slice:expr),*) => {$(
            let (dataset, mut expected) = (cube_dataset()?, cube());
            assert_eq!(dataset.read_slice_dyn::<i32>($slice)?, expected.slice($slice).into_dyn());
            let negated = -&expected.slice($slice);
            dataset.write_slice(&negated, $slice)?;
            expected.slice_mut($slice).assign(&negated);
            assert_eq!(dataset.read::<i32, _>()?, expected);
        )*};
    }
    check!(s![1, .., -1], s![..;-1, 1..;2, -4..;-3], s![2..2, .., ..], s![-1, NewAxis, ..;-2, 3]);
    check!(s![1, 2, 3], s![..;9, ..;-9, ..=2]);
    Ok(())
}

#[test]
fn a_slice_outside_the_shape_is_an_error() -> Result<()> {
    let dataset = cube_dataset()?;
    assert_eq!(dataset.read_slice_2d::<i32>(-1)?, cube().slice(s![-1, .., ..]));
    assert_eq!(dataset.read_at::<i32>((1, 2, -1))?, 125);
    for error in [
        dataset.read_slice_raw::<i32>(4).unwrap_err(),
        dataset.read_slice_raw::<i32>((.., -6..)).unwrap_err(),
        dataset.read_slice_raw::<i32>((0, 0, 0, 0)).unwrap_err(),
        dataset.read_2d::<i32>().unwrap_err(),
        dataset.write_slice(Array2::<i32>::zeros((6, 5)), 0).unwrap_err(),
    ] {
        assert_eq!((error.kind(), error.object()), (ErrorKind::Shape, Some("/cube")));
    }
    Ok(())
}

#[test]
fn arrays_of_any_layout_are_written_and_filled() -> Result<()> {
    let file = File::create_in_memory()?;
    let numbers = file.new_dataset_builder().with_data(cube().t()).create("numbers")?;
    let mut out = Array3::<i32>::zeros((4, 5, 6));
    numbers.read_into(out.view_mut().reversed_axes())?;
    assert_eq!(out, cube());
    let words = arr2(&[["a", "b"], ["c", "d"]]);
    let words = file.new_dataset_builder().with_data(words.t()).create("words")?;
    assert_eq!(words.read_raw::<String>()?, ["a", "c", "b", "d"]);
    Ok(())
}

#[test]
#[allow(clippy::reversed_empty_ranges)]
fn selections_combine_in_the_file_and_in_memory() -> Result<()> {
    let dataset = cube_dataset()?;
    let ends = Selection::from(s![0, 1, ..]) - s![.., .., 1..-1];
    assert_eq!(dataset.read_slice_raw::<i32>(&ends)?, [10, 15]);
    let pairs =
        [Span::range(1, 1), Span::range(0, 1), Span { start: 0, stride: 3, count: 2, block: 2 }];
    assert_eq!(dataset.read_slice_raw::<i32>(Selection::hyperslab(pairs))?, [100, 101, 103, 104]);

    let mut out = [-1; 4];
    dataset.read_selection_into(&mut out, s![..;2], Selection::points([[3, 0, 0], [0, 0, 1]]))?;
    assert_eq!(out, [300, -1, 1, -1]);
    dataset.write_selection(out, 1..3, &ends)?;
    assert_eq!(dataset.read_slice_raw::<i32>(ends)?, [-1, 1]);
    Ok(())
}

#[test]
fn blocks_cover_the_dataset() -> Result<()> {
    let mut rebuilt = Array3::<i32>::zeros((4, 5, 6));
    for block in cube_dataset()?.blocks_of::<i32>(200)? {
        let Block { start, data } = block?;
        assert!(data.len() <= 50);
        for (at, &value) in data.indexed_iter() {
            rebuilt[[start[0] + at[0], start[1] + at[1], start[2] + at[2]]] += value;
        }
    }
    assert_eq!(rebuilt, cube());
    Ok(())
}

#[test]
fn rows_are_appended() -> Result<()> {
    let file = File::create_in_memory()?;
    let dataset = file.new_dataset::<f32>().shape((0.., 2)).fill_value(-1).create("rows")?;
    dataset.append([1, 2])?;
    dataset.append(arr2(&[[3.0, 4.0], [5.0, 6.0]]))?;
    assert_eq!(dataset.append(arr2(&[[7], [8]])).unwrap_err().kind(), ErrorKind::Shape);
    dataset.resize((4, 2))?;
    assert_eq!(dataset.read_2d::<i8>()?, arr2(&[[1, 2], [3, 4], [5, 6], [-1, -1]]));
    assert_eq!((dataset.max_shape(), dataset.fill_value()?), (vec![None, Some(2)], Some(-1)));
    Ok(())
}

#[test]
fn a_long_chain_of_unions_reads_in_order() -> Result<()> {
    let values = Array2::from_shape_fn((300, 2), |(y, x)| 2 * y + x);
    let dataset = File::create_in_memory()?.new_dataset_builder().with_data(&values).create("d")?;
    let mut rows: Vec<usize> = (0..200).map(|n| n * n % 293).collect();
    let union = rows.iter().fold(Selection::none(), |union, &row| union | s![row, ..]);
    rows.sort_unstable();
    rows.dedup();
    let wanted: Vec<_> = rows.iter().flat_map(|row| [2 * row, 2 * row + 1]).collect();
    assert_eq!(dataset.read_slice_raw::<usize>(&union)?, wanted);
    let outside = dataset.read_slice_raw::<usize>(union | s![300..301, ..]);
    assert_eq!(outside.unwrap_err().kind(), ErrorKind::Shape);
    Ok(())
}

#[test]
fn a_large_dataset_that_was_never_written_reads_as_its_fill_value() -> Result<()> {
    let file = File::create_in_memory()?;
    let new = || file.new_dataset::<i16>().shape((1501, 1001)).fill_value(-3i16);
    for dataset in [new().create("contiguous")?, new().chunk((70, 70)).create("chunked")?] {
        assert!(dataset.read_raw::<i16>()? == vec![-3; 1501 * 1001]);
        assert!(dataset.read_slice_raw::<f64>(s![..;2, 1..])? == vec![-3.0; 751 * 1000]);
    }
    Ok(())
}

#[test]
fn narrow_chunks_are_converted_into_place() -> Result<()> {
    let mut values = Array2::from_shape_fn((700, 90), |(y, x)| (y * 31 % 300 + x) as i32);
    let file = File::create_in_memory()?;
    for (name, chunk) in [("small", (50, 7)), ("large", (700, 30))] {
        let dataset = file.new_dataset_builder().with_data(&values).chunk(chunk).create(name)?;
        file.flush()?;
        assert_eq!(dataset.read_2d::<i32>()?, values);
        assert_eq!(dataset.read_2d::<f64>()?, values.mapv(f64::from));
        let part = values.slice(s![3..;2, 1..]).mapv(|value| value as i16);
        assert_eq!(dataset.read_slice_2d::<i16>(s![3..;2, 1..])?, part);
    }
    values[(613, 45)] = 1 << 20;
    let dataset = file.new_dataset_builder().with_data(&values).chunk((50, 7)).create("wide")?;
    assert_eq!(dataset.read_2d::<i16>().unwrap_err().element(), Some(613 * 90 + 45));
    Ok(())
}

#[test]
fn parts_of_a_huge_unfiltered_chunk_reach_the_file() -> Result<()> {
    let (file, width) = (File::create_in_memory()?, 3 << 20);
    let builder = file.new_dataset::<f64>().fill_value(7.0).chunk((3, width));
    let dataset = builder.shape((3, width)).create("huge")?;
    dataset.write_slice(arr2(&[[1, 2], [3, 4]]), s![1.., 5..9;2])?;
    file.flush()?;
    dataset.write_slice([5.0, 6.0, 8.0], Selection::points([[0, 6], [2, 7], [0, 6]]))?;
    let expected = arr2(&[[7.0, 8.0, 7.0, 7.0], [1.0, 7.0, 2.0, 7.0], [3.0, 7.0, 6.0, 7.0]]);
    assert_eq!(dataset.read_slice_2d::<f64>(s![.., 5..9])?, expected);
    let stored = File::from_bytes(file.to_bytes()?)?.dataset("huge")?;
    assert_eq!(stored.read_slice_2d::<f64>(s![.., 5..9])?, expected);
    assert_eq!((stored.read_at::<f64>((2, -1))?, stored.storage_size()?), (7.0, 72 << 20));
    Ok(())
}
