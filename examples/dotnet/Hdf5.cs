using System.Runtime.InteropServices;

/// <summary>The calls that the example needs, under the names that HDF.PInvoke binds.</summary>
static class Hdf5
{
    const string Library = "hdf5";
    public const long Default = 0, All = 0;
    public const uint ReadWrite = 1;
    public const int Compound = 6;

    /// <summary>hvl_t: a row of any length.</summary>
    public record struct Sequence(nint Length, nint Values);

    /// <summary>A predefined id, such as that in H5T_NATIVE_INT_g.</summary>
    public static long Predefined(string variable)
    {
        Check(H5open());
        nint library = NativeLibrary.Load(Library, typeof(Hdf5).Assembly, null);
        return Marshal.ReadInt64(NativeLibrary.GetExport(library, variable));
    }

    public static long Check(long result) =>
        result >= 0 ? result : throw new IOException("an HDF5 call failed");

    [DllImport(Library)] static extern int H5open();
    [DllImport(Library)] public static extern long H5Fopen(string name, uint flags, long access);
    [DllImport(Library)] public static extern int H5Fclose(long file);
    [DllImport(Library)] public static extern long H5Tcreate(int typeClass, nint size);
    [DllImport(Library)] public static extern int H5Tinsert(long type, string name, nint offset, long member);
    [DllImport(Library)] public static extern long H5Tvlen_create(long element);
    [DllImport(Library)] public static extern int H5Tclose(long type);
    [DllImport(Library)] public static extern long H5Screate_simple(int rank, ulong[] shape, ulong[]? most);
    [DllImport(Library)] public static extern long H5Sget_simple_extent_npoints(long space);
    [DllImport(Library)] public static extern int H5Sclose(long space);
    [DllImport(Library)] public static extern long H5Dopen2(long location, string path, long access);
    [DllImport(Library)] public static extern long H5Dget_space(long dataset);
    [DllImport(Library)] public static extern int H5Dclose(long dataset);

    [DllImport(Library)]
    public static extern long H5Dcreate2(
        long location, string path, long type, long space, long linkCreate, long create, long access);

    [DllImport(Library)]
    public static extern int H5Dread(
        long dataset, long type, long memorySpace, long fileSpace, long transfer, ref byte buffer);

    [DllImport(Library)]
    public static extern int H5Dwrite(
        long dataset, long type, long memorySpace, long fileSpace, long transfer, ref byte buffer);

    [DllImport(Library)]
    public static extern int H5Dvlen_reclaim(long type, long space, long transfer, ref byte buffer);
}
