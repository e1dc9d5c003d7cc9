// Reads the records of /readings in the file named by the argument, then adds /ragged to it.
using System.Runtime.InteropServices;
using static Hdf5;

long integer = Predefined("H5T_NATIVE_INT_g"), real = Predefined("H5T_NATIVE_DOUBLE_g");
long file = Check(H5Fopen(args[0], ReadWrite, Default));
ReadRecords();
WriteAndReadRaggedRows();
Check(H5Fclose(file));

void ReadRecords()
{
    long type = Check(H5Tcreate(Compound, Marshal.SizeOf<Reading>()));
    Check(H5Tinsert(type, "sensor", Marshal.OffsetOf<Reading>(nameof(Reading.Sensor)), integer));
    Check(H5Tinsert(type, "value", Marshal.OffsetOf<Reading>(nameof(Reading.Value)), real));
    long dataset = Check(H5Dopen2(file, "readings", Default));
    long space = Check(H5Dget_space(dataset));

    var readings = new Reading[Check(H5Sget_simple_extent_npoints(space))];
    Check(H5Dread(dataset, type, All, All, Default, ref Start(readings)));
    Console.WriteLine(string.Join(' ', readings.Select(row => $"{row.Sensor}={row.Value}")));

    Check(H5Sclose(space));
    Check(H5Dclose(dataset));
    Check(H5Tclose(type));
}

void WriteAndReadRaggedRows()
{
    int[][] rows = [.. Enumerable.Range(1, 10).Select(n => Enumerable.Range(n, n).ToArray())];
    long type = Check(H5Tvlen_create(integer));
    long space = Check(H5Screate_simple(1, [(ulong)rows.Length], null));
    long dataset = Check(H5Dcreate2(file, "ragged", type, space, Default, Default, Default));

    GCHandle[] pins = [.. rows.Select(row => GCHandle.Alloc(row, GCHandleType.Pinned))];
    Sequence[] written = [.. rows.Zip(pins, (row, pin) => new Sequence(row.Length, pin.AddrOfPinnedObject()))];
    Check(H5Dwrite(dataset, type, All, All, Default, ref Start(written)));
    Array.ForEach(pins, pin => pin.Free());

    var found = new Sequence[rows.Length];
    Check(H5Dread(dataset, type, All, All, Default, ref Start(found)));
    foreach ((Sequence sequence, int[] row) in found.Zip(rows))
    {
        var values = new int[sequence.Length];
        Marshal.Copy(sequence.Values, values, 0, values.Length);
        if (!values.SequenceEqual(row)) throw new InvalidDataException("a row has changed");
    }
    Console.WriteLine(string.Join(' ', found.Select(sequence => sequence.Length)));
    Check(H5Dvlen_reclaim(type, space, Default, ref Start(found)));

    Check(H5Dclose(dataset));
    Check(H5Sclose(space));
    Check(H5Tclose(type));
}

static ref byte Start(Array array) => ref MemoryMarshal.GetArrayDataReference(array);

#pragma warning disable CS0649 // HDF5 sets the fields.
struct Reading
{
    public int Sensor;
    public double Value;
}
